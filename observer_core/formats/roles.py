"""Who is the therapist in a transcript: by the user's word, by a role's name, or by what each person says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import cut_utterances
from mi_observer.observer_core.dialogue import Turn, text_of, words_by_turn
from mi_observer.observer_core.formats.errors import NeedsChoice
from mi_observer.observer_core.formats.names import hints_at_therapist, name_words, named_role
from mi_observer.observer_core.formats.transcript import Transcript
from mi_observer.observer_core.speakers.roles import decide_roles, therapist_evidence

_TOSS_UP, _CLEAR_LEAD = 0.6, 1.5  # in mean log-odds per sentence; whole sessions lead by about 3 or more
_RIVAL = 0.25  # a second counsellor who says this much of what the first does might be the one to score
Said = Mapping[str, Sequence[str]]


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
    for role in wishes:
        left = [speaker for speaker in by_size if speaker not in pair.values() and named.get(speaker) != "other"]
        candidates = [speaker for speaker in left if speaker in free] or (left if chosen else [])
        pair |= {role: _likeliest(role, candidates, said)} if candidates and role not in pair else {}
    roles: dict[str, Role] = dict.fromkeys(said, "other")
    return _questioned(roles | {speaker: role for role, speaker in pair.items()}, pair, chosen, said, name)


def listed(speakers: Sequence[str]) -> str:
    names = ["".join(filter(str.isprintable, speaker[:40])) for speaker in speakers[:6]]
    return ", ".join(f'"{name}"' for name in names) + (" and others" if len(speakers) > 6 else "")


def looks_swapped(transcript: Transcript, roles: Mapping[str, Role]) -> bool:
    said = _sentences(transcript)
    return _lead_of_client({role: speaker for speaker, role in roles.items() if speaker in said}, said) >= _TOSS_UP


def _questioned(
    roles: dict[str, Role], pair: dict[Role, str], chosen: dict[Role, str], said: Said, name: str
) -> RoleGuess:
    question, doubts = "", []
    for role, speaker in pair.items():
        rivals = [each for each in said if roles[each] == "other" and named_role(each) == role]
        if rivals and role not in chosen:
            if role == "therapist" and any(_size(said[each]) >= _RIVAL * _size(said[speaker]) for each in rivals):
                question = f"{name} has more than one counsellor, and only one's work can be scored."
            doubts.append(f"There is more than one {role}. Only {listed([speaker])}, who says most, is scored.")
    if (lead := _lead_of_client(pair, said)) >= _TOSS_UP:
        swapped = f"The roles in {name} look swapped: {listed([pair['client']])} speaks as a therapist does."
        doubts.append(f"{swapped} If they are, every score is wrong.")
        if lead >= _CLEAR_LEAD and not chosen and not question:
            return RoleGuess(roles, swapped, tuple(doubts), by_name=True)
    return RoleGuess(roles, question, tuple(doubts))


def _lead_of_client(pair: Mapping[Role, str], said: Said) -> float:
    if not {"therapist", "client"} <= pair.keys():
        return 0
    evidence = therapist_evidence({speaker: said[speaker] for speaker in pair.values()})
    return evidence[pair["client"]] - evidence[pair["therapist"]]


def _likeliest(role: Role, candidates: list[str], said: Said) -> str:
    """Whoever says most, of those who speak as that role does."""
    evidence = therapist_evidence({speaker: said[speaker] for speaker in candidates})
    much = [speaker for speaker in candidates if _size(said[speaker]) >= _RIVAL * _size(said[candidates[0]])]
    return next((speaker for speaker in much if (evidence[speaker] > 0) == (role == "therapist")), candidates[0])


def _by_words(said: Said, name: str) -> RoleGuess:
    roles = decide_roles(said)
    evidence = therapist_evidence({speaker: said[speaker] for speaker in said if roles[speaker] != "other"})
    hinted = [speaker for speaker in evidence if hints_at_therapist(speaker)]
    lead = max(evidence.values()) - min(evidence.values())
    against_hint = len(hinted) == 1 and roles[hinted[0]] != "therapist"
    doubt = ("The roles are a guess from the words. Check them.",)
    if len(hinted) == 1 and lead < _CLEAR_LEAD:
        roles = roles | dict.fromkeys(evidence, "client")
        roles[hinted[0]] = "therapist"
        return RoleGuess(roles, "", doubt * against_hint)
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
