"""What the library's owner has chosen: a name, a voice, the people paired with, expiry and the rest."""

import re
from datetime import date
from typing import NamedTuple

from msgspec import structs

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import pairing, voice
from mi_observer.observer_core.library.expiry import confirm_date, due
from mi_observer.observer_core.library.settings import Contact, Settings


class Losses(NamedTuple):
    """How many sessions would lose each."""

    audio: int
    words: int


class Preferences:
    VOICE_LENGTH = voice.LENGTH

    def __init__(self, access: Access) -> None:
        self._access = access

    @property
    def settings(self) -> Settings:
        return self._access.library.settings

    @property
    def recovery_key(self) -> str:
        return self._access.library.recovery_key

    @property
    def pairing_code(self) -> str:
        """Empty until there is a name to put in it."""
        return pairing.pairing_code(self._access.library) if self.settings.name else ""

    @property
    def pairing_check(self) -> str:
        return self._access.library.card.check

    def change(self, **settings: object) -> None:
        self._access.library.configure(**settings)

    def keep_hub_token(self, typed: str) -> None:
        if not re.fullmatch(r"hf_[!-~]+", token := typed.strip()):
            raise ObserverError("That is not a Hugging Face token, which begins with hf_. Copy it again.")
        self.change(hub_token=token)

    def pair(self, code: str) -> Contact:
        return pairing.pair(self._access.library, code)

    def unpair(self, contact: Contact) -> None:
        pairing.unpair(self._access.library, contact)

    def enrol_voice(self, samples: Samples) -> None:
        voice.enrol(self._access.library, samples)
        self._access.note_voice()

    def forget_voice(self) -> None:
        voice.forget(self._access.library)
        self._access.note_voice()

    def apply_expiry(self, audio_days: int, words_days: int) -> None:
        """The person has seen today's date beside what will go, and so vouches for the clock."""
        self.change(audio_days=audio_days, words_days=words_days)
        confirm_date(self._access.library)

    def losses_with(self, audio_days: int, words_days: int) -> Losses:
        proposed = structs.replace(self.settings, audio_days=audio_days, words_days=words_days)
        going = [due(card, proposed, date.today()) for card in self._access.library.cards()]
        return Losses(sum(audio for audio, _ in going), sum(words for _, words in going))
