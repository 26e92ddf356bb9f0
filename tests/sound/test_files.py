import av
import numpy as np
import pytest
from live.driving import write_wav

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.errors import ObserverError


def tone(rate, seconds=6):
    return (0.4 * np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)).astype(np.float32)


def read(path):
    file = AudioFile(path)
    return np.concatenate(list(file)), file.warning


def encode(path, codec, *, video=False, sound=True):
    with av.open(path, "w") as container:
        pictures = container.add_stream("mpeg4", 1, width=64, height=64) if video else None
        if sound:
            stream = container.add_stream(codec, 48000, layout="mono")
            frame = av.AudioFrame.from_ndarray(tone(48000)[None], "flt", "mono")
            frame.sample_rate = 48000
            container.mux([*stream.encode(frame), *stream.encode(None)])
        if pictures:
            container.mux([*pictures.encode(av.VideoFrame(64, 64, "yuv420p")), *pictures.encode(None)])
    return path


def assert_is_the_tone(path):
    samples, warning = read(path)
    assert warning is None
    assert len(samples) == pytest.approx(6 * 16000, abs=1600)
    assert np.abs(np.fft.rfft(samples[16000:32000])).argmax() == 440
    assert samples.std() > 0.1


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("channels", [[1], [1, 1], [1, -1], [0, 1]], ids=["mono", "stereo", "inverted", "one side"])
def test_any_rate_and_wiring_gives_the_same_sound(tmp_path, rate, channels):
    assert_is_the_tone(write_wav(tmp_path / "séance 会话.wav", np.outer(tone(rate), channels), rate))


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.flac", "flac"), ("a.mp4", "aac")])
def test_compressed_sound_and_video(tmp_path, name, codec):
    assert_is_the_tone(encode(tmp_path / name, codec, video=name == "a.mp4"))


@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.flac"])
def test_a_cut_off_file_gives_what_it_has_and_says_so(tmp_path, name):
    path = encode(tmp_path / name, "pcm_s16le" if name == "a.wav" else name[2:])
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    samples, warning = read(path)
    assert 2 * 16000 < len(samples) < 4 * 16000
    assert "cut off" in warning


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "cannot be read"),
        (lambda path: path.write_text("Dear diary"), "not a recording"),
        (lambda path: path.write_bytes(encode(path, "aac").read_bytes()[:9000]), "cut off"),
        (lambda path: write_wav(path, np.zeros(0)), "holds no sound"),
        (lambda path: encode(path, "aac", video=True, sound=False), "no sound track"),
    ],
)
def test_an_unusable_file_gives_one_line_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "session.mp4")
    with pytest.raises(ObserverError, match=f"session.mp4.*{cause}"):
        AudioFile(tmp_path / "session.mp4")


def test_a_playlist_cannot_pull_in_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wav(tmp_path / "private.wav", tone(16000))
    (tmp_path / "session.mp4").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(ObserverError):
        AudioFile(tmp_path / "session.mp4")


def raw(path, codec, sound, rate, layout="mono", **options):
    """With no header that gives the length, as a stream that was saved while it played."""
    with av.open(path, "w", options={"write_xing": "0"} if codec == "mp3" else {}) as container:
        stream = container.add_stream(codec, rate, layout=layout, options=options)
        frame = av.AudioFrame.from_ndarray(np.tile(sound, (stream.channels, 1)), "fltp", layout)
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize("codec", ["mp3", "aac"])
@pytest.mark.parametrize(("rate", "layout"), [(48000, "mono"), (44100, "stereo"), (22050, "mono")])
def test_joined_files_that_change_rate_or_channels_are_heard_to_the_end(tmp_path, codec, rate, layout):
    first = raw(tmp_path / f"a.{codec}", codec, tone(44100), 44100).read_bytes()
    second = raw(tmp_path / f"b.{codec}", codec, tone(rate), rate, layout).read_bytes()
    (joined := tmp_path / f"joined.{codec}").write_bytes(first + second)
    samples, warning = read(joined)
    assert warning is None
    assert len(samples) == pytest.approx(12 * 16000, abs=3200)
    assert np.abs(np.fft.rfft(samples[-32000:-16000])).argmax() == 440


@pytest.mark.parametrize(("codec", "options"), [("aac", {}), ("mp3", {"flags": "+qscale", "global_quality": "236"})])
def test_a_length_that_is_only_estimated_is_not_taken_for_damage(tmp_path, codec, options):
    noise = np.random.default_rng(0).normal(0, 0.1, 10 * 44100).astype(np.float32)
    path = raw(tmp_path / f"a.{codec}", codec, np.pad(noise, (8 * 44100, 0)), 44100, **options)
    with av.open(path) as container:
        assert container.duration > 25 * av.time_base
    assert read(path)[1] is None
    assert AudioFile(path).expected_length == pytest.approx(18 * 16000, abs=3200)


def with_tracks(path, *tracks):
    """Each track is the second at which it starts, and its sound."""
    with av.open(path, "w") as container:
        streams = [container.add_stream("flac", 16000, layout="mono") for _ in tracks]
        for stream, (start, sound) in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
            frame.sample_rate, frame.pts = 16000, start * 16000
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def loud_seconds(sound):
    return [second for second in range(len(sound) // 16000) if sound[second * 16000 :][:16000].std() > 0.05]


def test_each_persons_track_becomes_a_channel_at_its_own_time(tmp_path):
    first = np.pad(tone(16000, 2), (0, 16000))
    samples, warning = read(with_tracks(tmp_path / "call.mkv", (0, first), (4, tone(16000, 2))))
    assert warning is None
    assert [loud_seconds(channel) for channel in samples.T] == [[0, 1], [4, 5]]


def test_more_tracks_are_all_heard_and_the_same_sound_twice_is_one(tmp_path):
    samples, _ = read(with_tracks(tmp_path / "three.mkv", *[(2 * n, tone(16000, 1)) for n in range(3)]))
    assert loud_seconds(samples) == [0, 2, 4]
    assert_is_the_tone(with_tracks(tmp_path / "twice.mkv", (0, tone(16000)), (0, tone(16000))))


@pytest.mark.parametrize("channels", [3, 4, 6])
def test_no_microphone_of_a_recorder_is_dropped(tmp_path, channels):
    each_in_turn = np.kron(np.eye(channels), 2 * tone(16000, 1)[:, None])
    assert loud_seconds(read(write_wav(tmp_path / "room.wav", each_in_turn))[0]) == list(range(channels))
