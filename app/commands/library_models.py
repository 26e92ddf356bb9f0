"""The models, in this process, for commands that analyse a saved session."""

from collections.abc import Sequence

from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Utterance
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import TerminalProgress


class LocalModels:
    def __init__(self, options: ModelOptions) -> None:
        self.progress = TerminalProgress()
        self.analyser = Analyser(options, self.progress)

    def hear(self, recording: Recording) -> Analysis:
        pipeline = self.analyser.pipeline(live=False)
        for cursor in range(0, recording.length, SAMPLE_RATE):
            pipeline.feed(recording.read(cursor, SAMPLE_RATE))
            self.progress("Listening", cursor / recording.length)
        pipeline.finish()
        return pipeline.analysis()

    def code(self, utterances: Sequence[Utterance], duration: int | None) -> Analysis:
        return self.analyser.text(utterances, duration)
