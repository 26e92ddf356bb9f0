"""How sound becomes a code. Read this first.

    samples → stretches of speech → Whisper's words → phrases → voices → roles → utterances → codes

In a call, each person has a channel, which takes the place of phrases and voices.
One synchronous object serves the microphone, files, tests and benchmarks.
"""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.aiming import aimed_at
from mi_observer.observer_core.coding.ledger import Ledger
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.events import Coded, Event, Retracted
from mi_observer.observer_core.models.loading import Models
from mi_observer.observer_core.setting import Setting
from mi_observer.observer_core.speakers import channels
from mi_observer.observer_core.speakers.channels import ChannelSpeakers
from mi_observer.observer_core.speakers.enrolment import voiceprints_of
from mi_observer.observer_core.speakers.phrases import find_phrases
from mi_observer.observer_core.speakers.speakers import Speakers
from mi_observer.observer_core.speech.batches import Batches
from mi_observer.observer_core.speech.call import CallDetector
from mi_observer.observer_core.speech.coverage import much_is_missing, unheard_in
from mi_observer.observer_core.speech.detection import PATIENT, PROMPT, SpeechDetector, Stretch
from mi_observer.observer_core.speech.language import LanguageCheck
from mi_observer.observer_core.speech.pace import Pace
from mi_observer.observer_core.speech.streaming import Streaming
from mi_observer.observer_core.speech.transcription import Transcribed, Transcriber

_A_BACKLOG = 4 * SAMPLE_RATE


class Pipeline:
    """Live, a stretch is coded as soon as it ends. Otherwise Whisper gets full batches, and coding comes last."""

    def __init__(self, models: Models, *, live: bool, setting: Setting | None = None) -> None:
        # Segmentation would delay every live code, and changes few roles.
        self._models = replace(models, segmentation=None) if live else models
        self._live, self._setting = live, setting or Setting()
        self._cuts = PROMPT if live else PATIENT
        self._detector: SpeechDetector | CallDetector = SpeechDetector(self._cuts)
        self._language = LanguageCheck(models.multilingual)
        self._pace = Pace([models.speech, *models.smaller_speech])
        self._transcriber = Transcriber(models.speech, models.multilingual)
        # One for each channel, so that no word can slip from one person to the other.
        self._channels = [Streaming(self._transcriber) if live else Batches(self._transcriber) for _ in range(2)]
        self._speakers: Speakers | ChannelSpeakers = self._voices_in_a_room()
        coder, self._target = aimed_at(models.coder, self._setting.target)
        self._ledger = Ledger(None if self._setting.words_only else coder)
        self._unheard: dict[tuple[int, int], list[Unheard]] = {}  # by the stretch's start and channel
        self._length = 0
        self._withheld = False

    def feed(self, samples: Samples) -> list[Event]:
        """Take any amount of 16 kHz sound: (frames,), or all through a call (frames, 2).

        A backlog is cheaper by the second, as its stretches share passes.
        """
        if not len(samples):
            return []
        if samples.ndim == 2 and not self._length:
            self._detector = CallDetector(self._cuts)
            self._speakers = ChannelSpeakers(first_is_therapist=self._setting.own_call)
        began = time.perf_counter()
        self._length += len(samples)
        stretches = self._detector.feed(samples)
        if not stretches or len(samples) > _A_BACKLOG:  # nobody waits on it, or it would never run
            self._language.check()
        self._language.note(stretches)
        self._note(self._hear(stretches))
        if not self._live:
            return []
        events = self._shown(self._code() if stretches else [])
        self._pace.note(len(samples), time.perf_counter() - began)
        return events

    def finish(self) -> list[Event]:
        """Code everything heard so far, at the end or at a pause. Feeding may go on afterwards."""
        stretches = self._detector.finish()
        self._language.note(stretches)
        self._language.finish()
        self._note(self._hear(stretches) + [heard for channel in self._channels for heard in channel.finish()])
        if isinstance(self._speakers, Speakers):
            self._speakers.stop_guessing()
        return self._shown(self._code())

    def swap_roles(self) -> list[Event]:
        self._speakers.swap_roles()
        return self._shown(self._code())

    @property
    def provisional(self) -> bool:
        return self._speakers.provisional

    @property
    def notices(self) -> tuple[str, ...]:
        """What the user should know now. Doubt about the roles is no news while they are provisional."""
        doubt = None if self.provisional or self._withheld or not self._ledger.utterances else self._speakers.doubt()
        return tuple(filter(None, [self._language.warning, doubt, self._pace.warning]))

    @property
    def not_understood(self) -> tuple[Unheard, ...]:
        """The speech so far that gave no words. A second hearing may still fill the last of it."""
        return tuple(sorted(chain(*self._unheard.values()), key=lambda gap: gap.start))

    def analysis(self) -> Analysis:
        names, warnings = {**self._models.names, "speech": self._pace.used}, self._models.warnings
        if isinstance(self._speakers, ChannelSpeakers):
            names["voices"], warnings = channels.NAME, self._models.speech_warnings
        if self._withheld:
            return Analysis((), self._length, names).warned(self._language.warning)
        lines = tuple(self._ledger.utterances)
        analysis = Analysis(lines, self._length, names, (), self.not_understood, target=self._target)
        doubt = self._speakers.doubt() if analysis.utterances or not analysis.not_understood else None
        return analysis.warned(much_is_missing(analysis), *warnings, doubt, self._language.warning, self._pace.warning)

    def _voices_in_a_room(self) -> Speakers:
        speakers = Speakers(standardise=self._models.voices.needs_standardising, may_guess=self._live)
        if self._setting.enrolled is not None:
            with suppress(ObserverError):  # too little speech in it, and the roles can be had from the words
                speakers.enrol(voiceprints_of(self._setting.enrolled, self._models.voices))
        return speakers

    def _hear(self, stretches: Sequence[Stretch]) -> list[Transcribed]:
        self._transcriber.whisper = self._pace.whisper
        return [
            heard
            for number, channel in enumerate(self._channels)
            for heard in channel.hear([stretch for stretch in stretches if stretch.channel == number])
        ]

    def _note(self, heard: Iterable[Transcribed]) -> None:
        for stretch, words in heard:
            self._unheard.pop((stretch.start, stretch.channel), None)
            if gaps := unheard_in(stretch, words):
                self._unheard[stretch.start, stretch.channel] = gaps
            if isinstance(self._speakers, ChannelSpeakers):
                self._speakers.note(stretch, words)
            else:
                phrases = find_phrases(stretch, words, self._models.voices, self._models.segmentation)
                self._speakers.note(stretch, phrases)

    def _code(self) -> list[Event]:
        since, words = self._speakers.changes()
        return self._ledger.update(words, self._speakers.roles(), since)

    def _shown(self, events: list[Event]) -> list[Event]:
        """Nothing is shown while most of the speech seems not to be English."""
        was_withheld, self._withheld = self._withheld, self._language.foreign
        if self._withheld == was_withheld:
            return [] if self._withheld else events
        if self._withheld:
            return [*events, *(Retracted(utterance.id) for utterance in self._ledger.utterances)]
        return [Coded(utterance) for utterance in self._ledger.utterances]
