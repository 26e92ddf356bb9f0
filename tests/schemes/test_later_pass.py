from types import SimpleNamespace

from library.made_up import analysis
from schemes.scripted import ScriptedCoder, new_engine

from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.coding.later_pass import later_pass
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob, LaterPassJob
from mi_observer.observer_core.models.options import ModelOptions


def test_it_makes_way_for_a_live_session_and_outlasts_a_restart():
    coder, words, asked, told = ScriptedCoder(), analysis(6), [], []
    engine, answerers = Engine(ModelOptions(), print), [new_engine(coder)]
    pipe = SimpleNamespace(send=asked.append, recv=lambda: answerers[-1](asked[-1]))
    engine.submit(job := LaterPassJob(words.utterances, words.duration, told.append, ""))
    assert engine._work(pipe, None) and 0 < job.lines_coded < len(words.utterances)
    engine.submit(live := AudioJob(MemoryRecording(), print, live=True))
    assert not engine._work(pipe, None)
    live.release()
    answerers.append(new_engine(coder))
    while engine._work(pipe, None):
        pass
    assert [update.result.utterances for update in told] == [later_pass(words, coder).utterances]
    assert (told[0].result.target, told[0].result.target_proposed) == ("drinking less", True)
