"""Tell `Casting` what the user and the speakers' names say of a transcript's roles, and what to ask or warn of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import cut_utterances
from mi_observer.observer_core.dialogue import Turn, text_of, words_by_turn
from mi_observer.observer_core.formats.errors import NeedsChoice
from mi_observer.observer_core.formats.names import hints_at_therapist, name_words, named_role
from mi_observer.observer_core.formats.transcript import Transcript
from mi_observer.observer_core.roles.casting import RIVAL, Casting

_TOSS_UP, _CLEAR_LEAD = 0.6, 1.5  # in mean log-odds per sentence; whole sessions lead by about 3 or more
Sentences = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class RoleGuess:
    roles: Mapping[str, Role]  # for every speaker, even when that is only a guess
    question: str = ""  # a person must answer this before anything is scored
    doubts: tuple[str, ...] = ()  # a person should check these
    by_name: bool = False  # the question is only whether the names are the right way round


def guess_roles(transcript: Transcript, therapist: str | None = None, client: str | None = None) -> RoleGuess:
    said, name = _sentences(transcript), transcript.name
    named = {speaker: role for speaker in said if (role := named_role(speaker))}
    if (
        therapist is not None
        and named_role(therapist) == "therapist"
        and set(named.values()) == {"client"}
        and named.keys() == said.keys()
    ):
        therapist = None  # a table may hold the client's rows alone
    wishes: dict[Role, str | None] = {"therapist": therapist, "client": client}
    chosen = {role: _speaker_called(wanted, list(said), name) for role, wanted in wishes.items() if wanted is not None}
    if len(set(transcript.sessions.values())) > 1 and not chosen and named.keys() == said.keys():
        return RoleGuess(named)  # each session has its own pair
    by_size = sorted(said, key=lambda speaker: -_size(said[speaker]))
    pair = dict(chosen)
    for role in wishes:
        bearers = [speaker for speaker in by_size if named.get(speaker) == role and speaker not in chosen.values()]
        pair |= {role: bearers[0]} if bearers and role not in pair else {}
    free = [speaker for speaker in by_size if speaker not in named]
    if not pair:
        guess = _by_words({speaker: said[speaker] for speaker in free}, name) if free else RoleGuess({})
        return replace(guess, roles={**dict.fromkeys(said, "other"), **guess.roles})
    left = [speaker for speaker in by_size if speaker not in pair.values() and named.get(speaker) != "other"]
    candidates = [speaker for speaker in left if speaker in free] or (left if chosen else [])
    cast = _casting({speaker: said[speaker] for speaker in (*pair.values(), *candidates)}, pair).roles()
    pair = {role: speaker for speaker, role in cast.items() if role != "other"} | pair
    roles: dict[str, Role] = dict.fromkeys(said, "other")
    return _questioned(roles | {speaker: role for role, speaker in pair.items()}, pair, chosen, said, name)


def listed(speakers: Sequence[str]) -> str:
    names = ["".join(filter(str.isprintable, speaker[:40])) for speaker in speakers[:6]]
    return ", ".join(f'"{name}"' for name in names) + (" and others" if len(speakers) > 6 else "")


def looks_swapped(transcript: Transcript, roles: Mapping[str, Role]) -> bool:
    said = _sentences(transcript)
    return _lead_of_client({role: speaker for speaker, role in roles.items() if speaker in said}, said) >= _TOSS_UP


def _questioned(
    roles: dict[str, Role], pair: dict[Role, str], chosen: dict[Role, str], said: Sentences, name: str
) -> RoleGuess:
    question, doubts = "", []
    for role, speaker in pair.items():
        rivals = [each for each in said if roles[each] == "other" and named_role(each) == role]
        if rivals and role not in chosen:
            if role == "therapist" and any(_size(said[each]) >= RIVAL * _size(said[speaker]) for each in rivals):
                question = f"{name} has more than one counsellor, and only one's work can be scored."
            doubts.append(f"There is more than one {role}. Only {listed([speaker])}, who says most, is scored.")
    if (lead := _lead_of_client(pair, said)) >= _TOSS_UP:
        swapped = f"The roles in {name} look swapped: {listed([pair['client']])} speaks as a therapist does."
        doubts.append(f"{swapped} If they are, every score is wrong.")
        if lead >= _CLEAR_LEAD and not chosen and not question:
            return RoleGuess(roles, swapped, tuple(doubts), by_name=True)
    return RoleGuess(roles, question, tuple(doubts))


def _casting(said: Sentences, given: Mapping[Role, str]) -> Casting:
    casting = Casting(speakers_are_certain=True)
    casting.choose(given)
    for speaker, sentences in said.items():
        for sentence in sentences:
            casting.count(speaker, sentence)
    return casting


def _lead_of_client(pair: Mapping[Role, str], said: Sentences) -> float:
    both: dict[Role, str] = {role: speaker for role, speaker in pair.items() if role != "other"}
    return -_casting({speaker: said[speaker] for speaker in both.values()}, both).lead()


def _by_words(said: Sentences, name: str) -> RoleGuess:
    casting = _casting(said, {})
    roles, lead = casting.roles(), casting.lead()
    two = [speaker for speaker, role in roles.items() if role != "other"]
    hinted = [speaker for speaker in two if hints_at_therapist(speaker)]
    against_hint = len(hinted) == 1 and roles[hinted[0]] != "therapist"
    doubt = ("The roles are a guess from the words. Check them.",)
    if len(hinted) == 1 and lead < _CLEAR_LEAD:
        hint = _casting({speaker: said[speaker] for speaker in two}, {"therapist": hinted[0]})
        return RoleGuess(roles | hint.roles(), "", doubt * against_hint)
    question = f"The words do not show who the therapist is in {name}." * (lead < _TOSS_UP)
    return RoleGuess(roles, question, doubt * (lead < _CLEAR_LEAD or against_hint))


def _size(sentences: Sequence[str]) -> int:
    return sum(map(len, sentences))


def _sentences(transcript: Transcript) -> dict[str, list[str]]:
    said: dict[str, list[str]] = {turn.speaker: [] for turn in transcript.turns}
    turns = words_by_turn(Turn(turn.speaker, turn.text) for turn in transcript.turns)
    for words in cut_utterances([word for turn in turns for word in turn], timed=False):
        said[words[0].speaker].append(text_of(words))
    return said


def _speaker_called(wanted: str, speakers: list[str], name: str) -> str:
    exact = [speaker for speaker in speakers if speaker.casefold() == " ".join(wanted.casefold().split())]
    found = exact or [speaker for speaker in speakers if set() < set(name_words(wanted)) <= set(name_words(speaker))]
    if len(found) != 1:
        raise NeedsChoice(f"No one speaker of {name} has that name.", f"Name one of these: {listed(speakers)}.")
    return found[0]
