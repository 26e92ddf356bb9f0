"""Each known way for speech recognition to fail, with real models where they matter."""

import shutil
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import soxr
from live.driving import demo_samples

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.coding.cutting import LONGEST_UNPUNCTUATED, cut_utterances
from mi_observer.observer_core.dialogue import Word
from mi_observer.observer_core.downloads.errors import DownloadError
from mi_observer.observer_core.events import apply_events
from mi_observer.observer_core.models import speech_choice
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.pipeline import Pipeline
from mi_observer.observer_core.result import to_document
from mi_observer.observer_core.setting import Setting
from mi_observer.observer_core.speech.detection import PROMPT, SpeechDetector, Stretch
from mi_observer.observer_core.speech.language import NOT_ENGLISH, LanguageCheck
from mi_observer.observer_core.speech.pace import Pace
from mi_observer.observer_core.speech.whisper import Piece, Reading, without_repeated_end

SECOND = 16000
SPANISH = (
    "Buenos días, ¿qué le trae hoy por aquí? Quiero dejar de fumar, pero no sé cómo empezar. "
    "Lo he intentado muchas veces y siempre vuelvo a hacerlo cuando tengo problemas en el trabajo. "
    "Entiendo que es muy difícil para usted, y que su familia está preocupada por su salud."
)


def heard(models, samples, live=False):
    pipeline, shown = Pipeline(models, live=live, setting=Setting(words_only=True)), {}
    for start in range(0, len(samples), SECOND // 2):
        apply_events(pipeline.feed(samples[start : start + SECOND // 2].astype(np.float32)), shown)
    apply_events(pipeline.finish(), shown)
    assert tuple(shown[number] for number in sorted(shown)) == pipeline.analysis().utterances
    return pipeline.analysis()


def text(analysis):
    return " ".join(line.text for line in analysis.utterances).lower()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda sound: np.rint(sound * 0.004 * 32768) / 32768,
        lambda sound: np.clip(sound * 12, -1, 1),
        lambda sound: soxr.resample(soxr.resample(sound, SECOND, 8000), 8000, SECOND),
    ],
    ids=["very quiet", "clipped", "8 kHz"],
)
def test_poor_sound_is_still_heard(models, spoil):
    analysis = heard(models, spoil(demo_samples(0, 22)))
    assert "my doctor" in text(analysis)
    assert "how many drinks" in text(analysis)
    assert {line.role for line in analysis.utterances} == {"therapist", "client"}


@pytest.mark.parametrize("live", [False, True])
def test_hum_clicks_and_tones_give_no_words(models, live):
    clock = np.arange(4 * SECOND) / SECOND
    hum = sum(np.sin(2 * np.pi * 50 * harmonic * clock) / harmonic for harmonic in range(1, 9)) / 10
    clicks = np.random.default_rng(0).normal(0, 0.4, len(clock)) * (clock % 0.23 < 0.01)
    ringing = 0.4 * np.sin(2 * np.pi * 440 * clock) * (clock % 1 < 0.5)
    assert heard(models, np.concatenate([hum, clicks, ringing]), live).utterances == ()


@pytest.mark.parametrize("live", [False, True])
def test_a_lone_real_yes_is_kept(models, test_data, live):
    caller = np.concatenate(list(AudioFile(test_data / "audio/calls/0002f70f7386445b.caller.wav")))
    yes = np.pad(caller[round(33.9 * SECOND) : round(34.7 * SECOND)], 4 * SECOND)
    assert text(heard(models, yes, live)).strip(".") in ("yes", "yeah")


def test_a_looped_ending_is_cut_back_and_a_stammer_is_not():
    sentence = [5, 6, 7, 8, 9]
    assert without_repeated_end([1, 2, *sentence * 3, *sentence[:2]]) == [1, 2, *sentence]
    assert without_repeated_end([1, 2, 3, 3, 4, 3, 4]) == [1, 2, 3, 3, 4, 3, 4]
    assert without_repeated_end([*sentence, *sentence, 1]) == [*sentence, *sentence, 1]


def test_speech_that_lost_its_punctuation_is_still_cut_at_its_pauses():
    words = [Word("word", "A", n * 5000 + n // 12 * SECOND, n * 5000 + n // 12 * SECOND + 4800) for n in range(120)]
    lengths = [len(piece) for piece in cut_utterances(words, timed=True)]
    assert all(length % 12 == 0 and length <= LONGEST_UNPUNCTUATED for length in lengths)


def test_a_monologue_is_handed_on_while_it_lasts(test_data):
    clips = sorted((test_data / "audio/read-speech/1998").glob("*.flac"))[:4]
    stretches = SpeechDetector(PROMPT).feed(np.concatenate([block for clip in clips for block in AudioFile(clip)]))
    assert len(stretches) > 8
    assert max(len(stretch.samples) for stretch in stretches) < 5 * SECOND


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.parametrize("live", [False, True])
def test_speech_that_is_not_english_gets_no_scores(models, tmp_path, live):
    if live:  # base.en would try each stretch in every way that it knows, and it is tiny that judges the language
        babbler = SimpleNamespace(name="babbler", workers=1, passes_at_once=1, reports_silence=True)
        babbler.read = lambda sounds, _: [
            Reading([Piece("blah.", at, at + 4000, 0.9) for at in range(0, len(sound), 4000)]) for sound in sounds
        ]
        models = replace(models, speech=babbler)
    subprocess.run(["espeak-ng", "-v", "es", "-s", "150", "-w", tmp_path / "es.wav", SPANISH], check=True)
    result = to_document(heard(models, np.concatenate(list(AudioFile(tmp_path / "es.wav"))), live))
    assert (result["utterances"], result["warnings"]) == ([], [NOT_ENGLISH])
    assert result["summary"]["reflection_to_question"] is None


def test_a_session_that_turns_to_english_is_scored_with_a_warning():
    chances = iter([0.0, 0.0, 0.9, 0.3])
    check, verdicts = LanguageCheck(SimpleNamespace(chance_of_english=lambda _: next(chances))), []
    for length in (8, 16, 16, 16):
        check.note([Stretch(0, np.zeros(length * SECOND, np.float32))])
        check.check()
        verdicts.append(check.foreign)
    assert verdicts == [True, True, True, False]
    assert "Part of" in check.warning


@pytest.mark.parametrize("begins", range(1, 9))
def test_english_is_sampled_and_a_foreign_passage_is_still_found(begins):
    asked = []

    def chance_of_english(sound):
        asked.append(sound)
        return float(sound[0] > 0)

    check = LanguageCheck(SimpleNamespace(chance_of_english=chance_of_english))
    for block in range(30):
        check.note([Stretch(0, np.full(16 * SECOND, -1 if begins <= block < begins + 3 else 1, np.float32))])
        check.check()
    check.finish()
    assert "Part of" in check.warning
    assert sum(sound[0] < 0 for sound in asked) == 3
    assert len(asked) <= 16


def test_a_busy_computer_steps_down_and_comes_back():
    pace, names = Pace([SimpleNamespace(name="base"), SimpleNamespace(name="tiny")]), []
    for load in (0.5, 1.2, 1.2, 0.1, 0.1, 0.1, 0.1):
        assert (pace.warning is None) == ("tiny" not in names)
        pace.note(30 * SECOND, 30 * load)
        names.append(pace.whisper.name)
    assert names == ["base", "tiny", "tiny", "tiny", "tiny", "tiny", "base"]
    assert pace.used == "base, then tiny"


@pytest.mark.parametrize(
    ("seconds", "asked", "live", "missing", "ladder"),
    [
        (0.05, None, True, "", ["small.en", "base.en", "tiny"]),
        (0.3, None, True, "", ["base.en", "tiny"]),
        (2.0, None, True, "", ["tiny"]),
        (2.0, "base", True, "", ["base"]),
        (0.3, None, False, "", ["small.en"]),
        (0.3, None, False, "small.en", ["base.en"]),
    ],
)
def test_the_model_suits_the_computer(monkeypatch, seconds, asked, live, missing, ladder):
    def fetch(name, _):
        if name == missing:
            raise DownloadError("offline")

    monkeypatch.setattr(speech_choice, "fetch_whisper", fetch)
    monkeypatch.setattr(
        speech_choice, "Whisper", lambda _, name, *__: SimpleNamespace(name=name, seconds_to_encode=lambda: seconds)
    )
    whispers = speech_choice.Whispers(ModelOptions(asked), "cpu", lambda *_: None)
    assert [whisper.name for whisper in whispers.ladder(live=live)] == ladder
