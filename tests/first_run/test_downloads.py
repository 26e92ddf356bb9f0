"""Real HTTP against a stand-in for the hub."""

import errno
import os
import shutil
import ssl
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from first_run.hub import serving

from mi_observer.observer_core.downloads import store
from mi_observer.observer_core.downloads.errors import DownloadError
from mi_observer.observer_core.downloads.store import HubModel
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models import catalogue, setting_up, speech_choice, voice_files, whisper_files
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import no_progress

TINY = HubModel("Systran/faster-whisper-tiny", ["model.bin", "config.json"])


def is_whole(hub):
    return (TINY.fetch() / "model.bin").read_bytes() == hub.files[TINY.repository]["model.bin"]


def interrupt(hub):
    hub.cut_at = 400_000
    with pytest.raises(DownloadError, match="Check the internet connection"):
        TINY.fetch()
    assert store.is_interrupted() and not TINY.cached()
    hub.cut_at, hub.requests = None, []


def test_an_interrupted_download_carries_on_from_where_it_stopped(hub):
    interrupt(hub)
    fractions = []
    TINY.fetch(lambda _, fraction: fractions.append(fraction))
    assert [request.range for request in hub.asked_for("store/0/model.bin")] == ["bytes=400000-"]
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0.4, 1) and len(fractions) > 3
    hub.requests = []
    assert is_whole(hub) and not hub.requests and not store.is_interrupted()


def test_a_folder_that_a_download_removes_meanwhile_is_passed_over(cache, monkeypatch):
    (leaving := cache / "leaving").mkdir(parents=True)
    scandir = os.scandir

    def too_late(folder):
        if Path(folder) == leaving:
            leaving.rmdir()
        return scandir(folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", too_late)
        assert not store.is_interrupted()
    assert not leaving.exists()


def test_a_connection_that_keeps_dropping_still_gets_there(hub):
    hub.most_at_once = 300_000
    assert is_whole(hub) and len(hub.asked_for("store/0/model.bin")) == 4


def test_a_server_that_ignores_ranges_gives_a_whole_file(hub):
    interrupt(hub)
    hub.honours_ranges = False
    assert is_whole(hub)


def test_a_newer_file_is_not_joined_to_the_start_of_an_older(hub):
    interrupt(hub)
    hub.files[TINY.repository]["model.bin"] = b"new" * 300_000
    assert is_whole(hub) and not store.is_interrupted()


def test_a_file_damaged_on_the_way_is_thrown_away(hub):
    hub.garbles = True
    with pytest.raises(DownloadError, match="damaged on its way"):
        TINY.fetch()
    hub.garbles = False
    assert is_whole(hub)


def test_a_page_sent_in_place_of_a_file_is_thrown_away(hub):
    hub.sign_in_page = b"Sign in to the clinic's network"
    with pytest.raises(DownloadError, match="damaged on its way"):
        TINY.fetch()
    hub.sign_in_page = None
    assert is_whole(hub)


@pytest.mark.parametrize("method", ["HEAD", "GET"])
@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_hub_is_waited_for(hub, waits, method, status):
    hub.errors[method] = [status] * 2
    assert is_whole(hub) and waits


@pytest.mark.parametrize("method", ["HEAD", "GET"])
@pytest.mark.parametrize("status", [429, 503])
def test_a_hub_that_stays_busy_is_no_refusal(hub, method, status):
    hub.files[voice_files.EMBEDDING.repository] = {"speaker-embedding.onnx": b"made up"}
    whisper_files.fetch_whisper("base.en", no_progress)
    hub.errors[method] = [status] * 100
    with pytest.raises(DownloadError, match=f"too busy.*{status}"):
        whisper_files.fetch_whisper("tiny", no_progress)
    assert voice_files.fetch_voice_model(voice_files.EMBEDDING, no_progress) is None
    assert not hub.asked_for("openai") and not whisper_files.is_given_up("tiny")
    hub.errors[method] = []
    assert voice_files.fetch_voice_model(voice_files.EMBEDDING, no_progress).read_bytes() == b"made up"


def test_no_connection_is_one_clear_line_at_once(cache, point_at, waits):
    with serving() as gone:
        point_at(gone.url)
    with pytest.raises(DownloadError, match=r"^Could not download.*Check the internet connection"):
        TINY.fetch()
    assert not waits


def test_a_full_disk_is_named_before_and_during_a_download(hub, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200_500_000))
        with pytest.raises(ObserverError, match=r"too full.*Free 1 MB"):
            TINY.fetch()
    assert not hub.asked_for("store")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", full)
    with pytest.raises(ObserverError, match="too full"):
        TINY.fetch()


def test_the_systems_proxy_is_used(hub, point_at, monkeypatch):
    with serving() as behind:
        for name, value in {"http_proxy": hub.url, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        point_at(behind.url)
        assert is_whole(hub)
    assert not behind.requests and all(request.path.startswith(behind.url) for request in hub.requests)


@pytest.mark.skipif(not shutil.which("openssl"), reason="the certificate is made by openssl")
def test_a_clinics_own_certificate_is_refused_until_it_is_trusted(hub, point_at, monkeypatch, tmp_path):
    certificate, key = tmp_path / "clinic.pem", tmp_path / "clinic.key"
    recipe = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *recipe.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(tls) as secure:
        secure.files = hub.files
        point_at(secure.url)
        with pytest.raises(DownloadError, match="does not trust the certificate"):
            TINY.fetch()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        point_at(secure.url)
        assert is_whole(secure)


def test_a_refused_model_is_asked_for_again_only_by_the_user(hub, monkeypatch):
    del hub.files["Systran/faster-whisper-small.en"]
    monkeypatch.setattr(speech_choice, "Whisper", lambda _, name, *__: name)

    def start():
        hub.requests = []
        assert speech_choice.Whispers(ModelOptions(), "cpu", no_progress).ladder(live=False) == ["base.en"]
        assert voice_files.fetch_voice_model(voice_files.EMBEDDING, no_progress) is None

    start()
    assert hub.asked_for("openai/whisper-small.en") and hub.asked_for("wespeaker")
    start()
    assert not hub.requests

    hub.files[voice_files.EMBEDDING.repository] = {"speaker-embedding.onnx": b"made up"}
    warnings = [setting_up.download(model, no_progress) for model in catalogue.needed_models(ModelOptions(), "cpu")]
    (warning,) = filter(None, warnings)
    assert "small.en was refused" in warning
    assert voice_files.fetch_voice_model(voice_files.EMBEDDING, no_progress).read_bytes() == b"made up"


def test_a_first_start_with_no_internet_gives_nothing_up_for_good(hub, monkeypatch):
    monkeypatch.setattr(speech_choice, "Whisper", lambda _, name, *__: name)
    hub.cut_at = 0
    with pytest.raises(DownloadError):
        speech_choice.Whispers(ModelOptions(), "cpu", no_progress).ladder(live=False)
    hub.cut_at = None
    assert speech_choice.Whispers(ModelOptions(), "cpu", no_progress).ladder(live=False) == ["small.en"]


def test_a_damaged_model_is_replaced_and_a_sound_one_is_not(hub):
    base = catalogue.needed_models(ModelOptions(), "cpu")[0]
    setting_up.download(base, no_progress)
    hub.requests = []
    setting_up.download(base, no_progress)
    assert not hub.requests
    (weights := whisper_files.cached_whisper("base.en") / "model.bin").write_bytes(b"cut short")
    setting_up.download(base, no_progress)
    assert weights.read_bytes() == hub.files["Systran/faster-whisper-base.en"]["model.bin"]


def test_a_gpu_adds_its_model_and_every_size_is_known(cache):
    on_cpu, on_gpu = (catalogue.needed_models(ModelOptions(), device, "hf_x") for device in ("cpu", "cuda"))
    assert {model.name for model in on_gpu} - {model.name for model in on_cpu} == {"Whisper large-v3-turbo"}
    assert all(model.megabytes for model in on_gpu)
