import numpy as np

from mi_observer.observer_core.dialogue import Word, text_of
from mi_observer.observer_core.speech.detection import Stretch
from mi_observer.observer_core.speech.streaming import STYLE, Streaming
from mi_observer.observer_core.speech.transcription import Transcribed


class ScriptedTranscriber:
    def __init__(self, *passes):
        self.passes, self.prompts = iter(passes), []

    def transcribe(self, passes, way, known):
        self.prompts.append(way.prompt.removeprefix(STYLE).strip())
        texts = next(self.passes)
        assert len(texts) == len(passes[0])
        words = ([Word(word, "", 0, 0) for word in text.split()] for text in texts)
        return list(map(Transcribed, passes[0], words))


def hear_each(whisper, *starts):
    hearing = Streaming(whisper)
    stretches = [Stretch(16000 * start, np.zeros(32000, np.float32)) for start in starts]
    return [[text_of(words) for _, words in hearing.hear([stretch])] for stretch in stretches]


def test_a_sentence_cut_by_a_pause_is_heard_again_whole_and_then_let_go():
    whisper = ScriptedTranscriber(
        ["I have had."], ["I have had", "enough."], ["I have had", "enough.", "Go on."], ["Go on.", "Well."]
    )
    assert hear_each(whisper, 0, 2, 4, 6) == [["I have had."], ["I have had", "enough."], ["Go on."], ["Well."]]
    assert whisper.prompts[-1] == "I have had enough."


def test_nothing_is_heard_again_across_a_long_silence():
    assert hear_each(ScriptedTranscriber(["Hello."], ["Sorry."]), 0, 9) == [["Hello."], ["Sorry."]]


def test_a_second_hearing_may_drop_a_misheard_sound_but_not_a_lone_yes():
    assert hear_each(ScriptedTranscriber(["Alright."], ["", "Never."]), 0, 2)[1] == ["", "Never."]
    assert hear_each(ScriptedTranscriber(["Yes."], ["", "How often?"]), 0, 2)[1] == ["How often?"]


def test_a_second_hearing_that_keeps_only_the_start_of_a_line_is_not_taken():
    script = ScriptedTranscriber(["I think they have mostly been loose."], ["I think", "Okay."])
    assert hear_each(script, 0, 2)[1] == ["Okay."]
