import wave
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mi_observer.observer_core.api import Observer
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Turn, Unheard
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import find_imports
from mi_observer.observer_core.formats.matching import matching_runs
from mi_observer.observer_core.formats.with_sound import mixed


def silence(path, seconds=60):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(bytes(2 * SAMPLE_RATE * seconds))
    return path


def heard(said):
    """As if from the pipeline: `said` is each turn's text, by the second at which it starts."""
    turns = [Turn("Voice 1", text, at * SAMPLE_RATE, (at + 5) * SAMPLE_RATE) for at, text in said.items()]
    return Analysis(tuple(utterances_from_turns(turns, {"Voice 1": "client"})), 60 * SAMPLE_RATE, {"speech": "fake"})


def test_dropped_files_are_sorted_into_sessions(write, tmp_path):
    for name in [
        *("Ann.m4a", "Ann transcript.docx", "Bob.mov", "Cat.txt", "photo.jpg", ".DS_Store", "~$Ann.docx"),
        *(
            "cloud/GMT20260303-140000_Recording" + end
            for end in (".m4a", "_640x360.mp4", ".transcript.vtt", "newChat.txt")
        ),
        *("Meeting/" + name for name in ("audio1234567890.m4a", "video1234567890.mp4", "chat.txt", "recording.conf")),
        *(f"Meeting/Audio Record/audio{name}1234567890.m4a" for name in ("AnnLee1", "Rob2")),
    ]:
        write(f"in/{name}", "x")
    found = find_imports([tmp_path / "in", tmp_path / "gone.wav"])
    assert [[path.name for path in item.files] for item in found.imports] == [
        ["Ann transcript.docx", "Ann.m4a"],
        ["Bob.mov"],
        ["Cat.txt"],
        ["audio1234567890.m4a", "audioAnnLee11234567890.m4a", "audioRob21234567890.m4a"],
        ["GMT20260303-140000_Recording.transcript.vtt", "GMT20260303-140000_Recording.m4a"],
    ]
    assert found.imports[3].name == "Meeting"
    assert "does not exist" in found.problems[0]
    assert Path(tmp_path, "in", "photo.jpg") in found.skipped


def test_an_untimed_transcript_takes_the_recordings_times(typed, talk, fake_coder, monkeypatch, tmp_path):
    misheard = {
        10 + 8 * n: text.replace("wife", "wi-fi uh").replace("too much", "to") for n, (_, text) in enumerate(talk)
    }
    monkeypatch.setattr(Analyser, "words", lambda *_: heard({1: "Is this thing on?"} | misheard))
    analysis = Observer().analyse(typed, recording=silence(tmp_path / "a.wav"), keep_rows=True)
    assert [(line.role, line.text) for line in analysis.utterances] == talk
    assert [line.start / SAMPLE_RATE for line in analysis.utterances] == pytest.approx(list(misheard), abs=0.1)
    assert analysis.duration == 60 * SAMPLE_RATE


def gaps(*spans):
    return tuple(Unheard(start * SAMPLE_RATE, end * SAMPLE_RATE) for start, end in spans)


def test_speech_is_not_understood_only_where_the_transcript_lacks_it_too(
    typed, talk, fake_coder, monkeypatch, tmp_path
):
    said = heard({8 * n: text for n, (_, text) in enumerate(talk) if n != 2})
    monkeypatch.setattr(Analyser, "words", lambda *_: replace(said, not_understood=gaps((16, 21), (30, 31))))
    assert Observer().analyse(typed, recording=silence(tmp_path / "a.wav")).not_understood == gaps((30, 31))


def test_another_sessions_recording_is_refused(typed, fake_coder, monkeypatch, tmp_path):
    monkeypatch.setattr(Analyser, "words", lambda *_: heard({1: "What do you think of the weather in the north?"}))
    with pytest.raises(ObserverError, match="not those of the recording"):
        Observer().analyse(typed, recording=silence(tmp_path / "a.wav"))


def test_a_timed_transcript_keeps_its_times_and_needs_no_speech_model(write, fake_coder, monkeypatch, tmp_path):
    monkeypatch.delattr(Analyser, "pipeline")
    path = write("a.txt", "[0:04] Therapist: Hello.\n[0:09] Client: Hi.")
    analysis = Observer().analyse(path, recording=silence(tmp_path / "a.wav"))
    assert (analysis.utterances[1].start, analysis.duration) == (9 * SAMPLE_RATE, 60 * SAMPLE_RATE)


def test_a_file_for_each_person_gives_the_speakers(talk, fake_coder, monkeypatch, tmp_path):
    said = {
        silence(tmp_path / "Zoom" / "Audio Record" / f"audio{name}1234567890.wav"): heard(
            {4 * n: text for n, (who, text) in enumerate(talk) if who == role}  # each talks over the other's last words
        )
        for name, role in [("Abe1", "client"), ("ZoeLee2", "therapist")]
    }
    lost = dict(zip(said, [gaps((40, 45), (50, 51)), gaps((42, 47))], strict=True))
    monkeypatch.setattr(Analyser, "words", lambda _, file: replace(said[file.path], not_understood=lost[file.path]))
    analysis = Observer().analyse(tmp_path / "Zoom")
    assert analysis.not_understood == gaps((40, 47), (50, 51))
    assert analysis.models["voices"].startswith("channels")
    assert {(line.speaker, line.role) for line in analysis.utterances} == {("Abe", "client"), ("Zoe Lee", "therapist")}
    assert " ".join(line.text for line in analysis.utterances) == " ".join(text for _, text in talk)


def test_tracks_of_different_lengths_are_mixed():
    long, short = [np.full(2, 0.5, np.float32)] * 2, [np.full(1, 0.75, np.float32)]
    assert np.concatenate(list(mixed([long, short]))).tolist() == [1, 0.5, 0.5, 0.5]


def test_words_are_matched_past_a_long_untranscribed_opening_and_a_chance_likeness():
    said = [f"w{number}" for number in range(5000)]
    written = [*said[4990:4995], *said[3000:4000], "misheard", *said[4001:4900]]
    runs = list(matching_runs(written, said))
    matched = {a + step: b + step for a, b, size in runs for step in range(size)}
    assert matched == {place: place + 2995 for place in range(5, len(written)) if written[place] != "misheard"}
