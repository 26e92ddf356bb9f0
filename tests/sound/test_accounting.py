"""Every stretch of speech ends as words or as not understood, and nothing else ends as words."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from live.driving import demo_samples
from scipy import signal

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.dialogue import Unheard, Word, text_of
from mi_observer.observer_core.pipeline import Pipeline
from mi_observer.observer_core.result import to_document
from mi_observer.observer_core.speech.coverage import shortfall, unheard_in
from mi_observer.observer_core.speech.detection import SpeechDetector, Stretch, length_of
from mi_observer.observer_core.speech.transcription import Transcriber
from mi_observer.observer_core.speech.whisper import Piece, Reading, Way, Whisper

SECOND = 16384  # a whole number of the detector's frames


def stretch(start, seconds, chance=0.99):
    chances = np.full(int(seconds * 32), chance, np.float32)
    return Stretch(start * SECOND, np.zeros(512 * len(chances), np.float32), chances=chances)


def said(text, start, end, chance=0.9):
    edges = np.linspace(start * SECOND, end * SECOND, len(text.split()) + 1).astype(int).tolist()
    return [Piece(word, *span, chance) for word, *span in zip(text.split(), edges, edges[1:], strict=False)]


class ScriptedWhisper:
    def __init__(self, *readings, reports_silence=True):
        self.readings, self.asked, self.reports_silence = list(readings), [], reports_silence

    def read(self, sounds, way):
        self.asked.append((round(len(sounds[0]) / SECOND), way))
        reading = self.readings.pop(0) if self.readings else []
        return [reading if isinstance(reading, Reading) else Reading(reading)]


def transcribe(whisper, *stretches, witness=None):
    found = Transcriber(whisper, witness).transcribe([stretches])
    return [text_of(words) for _, words in found], [gap for each in found for gap in unheard_in(*each)]


FIRST, SECOND_LINE = "so what would you like to change?", "I would like to sleep a bit more."


def test_speech_with_its_words_is_read_once():
    whisper = ScriptedWhisper(said(FIRST, 0, 3) + said(SECOND_LINE, 3, 6))
    assert transcribe(whisper, stretch(0, 3), stretch(5, 3)) == ([FIRST, SECOND_LINE], [])
    assert len(whisper.asked) == 1


def test_a_skipped_stretch_is_read_again_alone():
    whisper = ScriptedWhisper(said(SECOND_LINE, 4, 7), said(FIRST, 0, 4))
    assert transcribe(whisper, stretch(0, 4), stretch(5, 3)) == ([FIRST, SECOND_LINE], [])
    assert [seconds for seconds, _ in whisper.asked] == [7, 4]


def test_one_word_for_long_speech_is_read_another_way():
    whisper = ScriptedWhisper(said("Okay.", 0, 5), said(f"{FIRST} {SECOND_LINE}", 0, 5))
    assert transcribe(whisper, stretch(0, 5)) == ([f"{FIRST} {SECOND_LINE}"], [])
    assert whisper.asked[0][1] != whisper.asked[1][1]


def test_a_gap_that_two_readings_skip_is_read_alone_and_its_edges_are_not_doubled():
    skipping = said("Well, so", 0, 1) + said("I would like", 5, 6)
    whisper = ScriptedWhisper(skipping, skipping, said(f"{FIRST} I", 0, 4))
    assert transcribe(whisper, stretch(0, 6)) == ([f"Well, {FIRST} I would like"], [])


def test_what_no_reading_finds_is_not_understood_and_the_rest_is_kept():
    texts, gaps = transcribe(ScriptedWhisper(said(FIRST, 0, 3)), stretch(0, 7), stretch(9, 1))
    assert texts == [FIRST, ""]
    assert gaps == [Unheard(3 * SECOND + 48, 7 * SECOND), Unheard(9 * SECOND, 10 * SECOND)]


def test_a_word_that_only_slipped_into_the_next_stretch_is_moved_back():
    whisper = ScriptedWhisper(said(f"Yes. {FIRST}", 1, 4), said("Yes.", 0, 1))
    assert transcribe(whisper, stretch(0, 1), stretch(2, 3)) == (["Yes.", FIRST], [])


def test_a_few_words_spread_over_long_speech_fall_short():
    thin = [Word("word", "", start * SECOND, start * SECOND + SECOND // 2) for start in np.arange(0, 12, 1.5)]
    assert unheard_in(stretch(0, 12), thin) == []
    assert shortfall(stretch(0, 12), thin) > 3 * SECOND


def test_a_broken_reading_is_tried_with_no_prompt_and_then_carefully():
    looping = Reading(said("so so so so so so", 0, 3), broken=True)
    whisper = ScriptedWhisper(looping, looping, said(FIRST, 0, 3))
    assert transcribe(whisper, stretch(0, 3)) == ([FIRST], [])
    assert [(bool(way.prompt), way.careful) for _, way in whisper.asked] == [
        (True, False),
        (False, False),
        (False, True),
    ]


@pytest.mark.parametrize(("silence", "text"), [(0.8, ""), (0.1, "Thank you."), (None, "")])
def test_a_model_that_never_reports_silence_needs_a_witness_for_doubtful_sound(silence, text):
    whisper = ScriptedWhisper(*[said("Thank you.", 0, 1)] * 3, reports_silence=False)
    witness = silence and SimpleNamespace(chance_of_silence=lambda _: silence)
    assert transcribe(whisper, stretch(0, 1, chance=0.6), witness=witness)[0] == [text]


@pytest.mark.parametrize(("silence", "text"), [(0.8, ""), (0.1, "Thank you.")])
def test_thanks_for_a_noise_among_real_speech_need_a_witness_too(silence, text):
    whisper = ScriptedWhisper(said(FIRST, 0, 3) + said("Thank you.", 3, 4))
    witness = SimpleNamespace(chance_of_silence=lambda _: silence)
    assert transcribe(whisper, stretch(0, 3), stretch(9, 1, chance=0.6), witness=witness)[0] == [FIRST, text]


def test_a_batch_too_large_for_the_gpu_is_halved_until_it_fits():
    def read_together(batch, _):
        if len(batch) > 4:
            raise RuntimeError("CUDA failed with error out of memory")
        return list(batch)

    whisper = SimpleNamespace(passes_at_once=16, _read_together=read_together)
    assert Whisper.read(whisper, list(range(19)), Way()) == list(range(19))
    assert whisper.passes_at_once == 4


def test_minutes_of_noise_do_not_deafen_the_detector():
    rng = np.random.default_rng(0)
    ringing = rng.normal(size=9600) * np.exp(-np.arange(9600) / 1400)
    speech = signal.oaconvolve(demo_samples(0, 15), ringing / np.linalg.norm(ringing)).astype(np.float32)
    noise = signal.lfilter([0.003], [1, -0.97], rng.normal(size=120 * 16000)).astype(np.float32)
    after_noise = SpeechDetector()
    after_noise.feed(noise)
    assert length_of(after_noise.feed(speech)) >= 0.9 * length_of(SpeechDetector().feed(speech)) > 8 * 16000


def test_stretches_do_not_depend_on_how_the_sound_arrives():
    speech, detector = demo_samples(0, 20), SpeechDetector()
    in_scraps = [each for start in range(0, len(speech), 777) for each in detector.feed(speech[start : start + 777])]
    assert [(s.start, s.end) for s in in_scraps] == [(s.start, s.end) for s in SpeechDetector().feed(speech)] != []


@pytest.mark.parametrize("live", [False, True])
def test_the_result_shows_the_speech_of_a_model_that_gives_no_words(models, live):
    mute = SimpleNamespace(name="mute", workers=1, passes_at_once=1, reports_silence=True)
    mute.read = lambda sounds, _: [Reading([]) for _ in sounds]
    pipeline = Pipeline(replace(models, speech=mute), live=live)
    pipeline.feed(demo_samples(0, 15))
    pipeline.finish()
    result = to_document(pipeline.analysis())
    assert sum(gap["end"] - gap["start"] for gap in result["not_understood"]) > 10
    assert "No speech was heard." not in result["warnings"]
    assert "not understood" in result["warnings"][0]


def test_a_real_passage_that_a_first_reading_drops_is_found(models, test_data):
    clips = sorted((test_data / "audio/read-speech/1688").glob("*.flac"))[3:6]
    sound = np.concatenate([np.pad(np.concatenate(list(AudioFile(clip))), 8000) for clip in clips])
    readings = []

    def read(sounds, way):
        readings.append(found := models.speech.read(sounds, way))
        return found if readings[1:] else [Reading([piece for piece in found[0].pieces if piece.start > 9 * 16000])]

    detector = SpeechDetector()
    texts, gaps = transcribe(
        SimpleNamespace(read=read, reports_silence=True), *detector.feed(sound), *detector.finish()
    )
    assert gaps == []
    assert len(" ".join(texts).split()) == pytest.approx(len(readings[0][0].pieces), abs=2)
    assert "that account of himself" in texts[0]
