"""Who has which role: by a person's choice or a speaker's name, else by the enrolled voice, else by what each says."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import ends_sentence
from mi_observer.observer_core.dialogue import Word, text_of
from mi_observer.observer_core.roles.evidence import therapist_log_odds
from mi_observer.observer_core.roles.swapping import OPPOSITE

_CLEAR_LEAD = 0.8  # in mean log-odds per sentence
_WORTH_A_SWAP = 0.1  # a swap recodes the whole session
_WORTH_A_RECAST = 1.25  # times as many words as the client has said
RIVAL = 0.25  # someone who says this much of what another does may be the one who has their role

ONE_VOICE = "Only one voice was found, so every line has the same role. If two people spoke, ignore the scores."
THIRD_VOICE = "A third voice was heard. Its lines are marked “other” and left out of the scores, so check the roles."
UNCLEAR = "It is not clear from the words who the therapist is. Check the roles before trusting the scores."
ENROLLED_AS_CLIENT = "The enrolled voice is taken as the therapist, but talks like a client. Check the roles."


class Casting:
    def __init__(self, *, speakers_are_certain: bool = False) -> None:
        """Where they are, the two who say most are the pair. A room's voices may have been split by mistake."""
        self._third_voice_penalty = math.inf if speakers_are_certain else _CLEAR_LEAD
        self._words: Counter[str] = Counter()
        self._sentences: Counter[str] = Counter()
        self._log_odds: defaultdict[str, float] = defaultdict(float)
        self._cast: dict[Role, str] = {}  # the last answer
        self._chosen: dict[Role, str] = {}

    def revise(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        for sign, words in ((-1, old), (1, new)):
            for sentence in _sentences(words):
                self.count(sentence[0].speaker, text_of(sentence), sign)

    def count(self, voice: str, sentence: str, times: int = 1) -> None:
        self._words[voice] += times * len(sentence.split())
        self._sentences[voice] += times
        self._log_odds[voice] += times * therapist_log_odds(sentence)

    def choose(self, chosen: Mapping[Role, str]) -> None:
        self._chosen = dict(chosen)

    def roles(self, clinician: str | None = None) -> dict[str, Role]:
        voices = self._voices()
        therapist = self._therapist(voices, clinician)
        rest = [voice for voice in voices if voice != therapist]
        client = self._chosen.get("client")
        if client not in rest and rest and therapist and therapist == self._chosen.get("therapist"):
            client = self._partner("client", rest)
        elif client not in rest:
            client = max(rest, key=self._claim_to_be_client, default=None)
        cast: dict[Role, str | None] = {"therapist": therapist, "client": client}
        self._cast = {role: voice for role, voice in cast.items() if voice}
        roles: dict[str, Role] = dict.fromkeys(voices, "other")
        return roles | {voice: role for role, voice in self._cast.items()}

    def swap(self, roles: Mapping[str, Role]) -> None:
        self.choose({OPPOSITE[role]: voice for voice, role in roles.items() if role != "other"})

    def lead(self, clinician: str | None = None) -> float:
        """How much more like a therapist the therapist talks than the client. Below zero, the roles look swapped."""
        self.roles(clinician)
        if len(self._cast) < 2:
            return 0.0
        return self._evidence(self._cast["therapist"]) - self._evidence(self._cast["client"])

    def is_clear(self, clinician: str | None = None) -> bool:
        return bool(self._chosen or clinician) or self.lead(clinician) >= _CLEAR_LEAD

    def doubt(self, clinician: str | None) -> str | None:
        voices = self._voices()
        if len(voices) != 2:
            return {0: "No speech was heard.", 1: ONE_VOICE}.get(len(voices), THIRD_VOICE)
        if clinician and not self._chosen and self.lead(clinician) <= -_CLEAR_LEAD:
            return ENROLLED_AS_CLIENT
        return None if self.is_clear(clinician) else UNCLEAR

    def _voices(self) -> list[str]:
        """Whoever says most comes first."""
        return [voice for voice, words in self._words.most_common() if words]

    def _evidence(self, voice: str) -> float:
        """Mean log-odds per sentence of being the therapist, drawn toward zero while there are few."""
        return self._log_odds[voice] / (self._sentences[voice] + 1)

    def _therapist(self, voices: list[str], clinician: str | None) -> str | None:
        candidates = [voice for voice in voices if voice != self._chosen.get("client")]
        for named in (self._chosen.get("therapist"), clinician):
            if named in candidates:
                return named
        if candidates != voices and candidates:
            return self._partner("therapist", candidates)
        claims = {v: self._evidence(v) - (0 if v in voices[:2] else self._third_voice_penalty) for v in candidates}
        if len(voices) == 1:
            return next((voice for voice in candidates if claims[voice] > 0), None)
        return max(claims, key=lambda v: claims[v] + _WORTH_A_SWAP * (v == self._cast.get("therapist")), default=None)

    def _partner(self, role: Role, candidates: list[str]) -> str:
        """For someone whose role was given: whoever says most, of those who talk as that role does."""
        much = [voice for voice in candidates if self._words[voice] >= RIVAL * self._words[candidates[0]]]
        return next((voice for voice in much if (self._evidence(voice) > 0) == (role == "therapist")), candidates[0])

    def _claim_to_be_client(self, voice: str) -> float:
        return self._words[voice] * (_WORTH_A_RECAST if voice == self._cast.get("client") else 1)


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for last, word in enumerate(words, 1):
        if last == len(words) or ends_sentence(word.text) or words[last].speaker != word.speaker:
            yield words[first:last]
            first = last
