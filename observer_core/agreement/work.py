"""One coder's work on one session, in one scheme. A person's owes nothing to the model, or to anyone else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from mi_observer.observer_core.agreement.measures import measures_of, roles_of
from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.review.codings import coding_of
from mi_observer.observer_core.review.entries import Person, Span
from mi_observer.observer_core.review.lines import key_in, kind_of, uncoded, with_code_of
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.misc import ADHERENT, NEUTRAL
from mi_observer.observer_core.schemes.scheme import NO_CODE, Scheme
from mi_observer.observer_core.scores.ratings import estimated_ratings
from mi_observer.observer_core.scores.summary import summarise
from mi_observer.observer_core.scores.volleys import volleys

# Of a role's turns. Turns and not lines, since coders cut a turn into utterances differently.
ENOUGH_CODED = 0.9
NOT_CODED = "NC"  # as tables write `NO_CODE`
CodersFigures = Mapping[str, float | None]  # by a measure's key


def people_in(reviewed: Reviewed, scheme: Scheme) -> list[Person]:
    """Those with a code or a rating in that scheme. Whoever's work counts first comes first."""
    ids = {entry.author.id for entry in reviewed.of(kind_of(scheme))}
    ids |= {person.id for person in reviewed.raters if scheme.ratings}
    return [person for person in reviewed.coders.people if person.id in ids]


def coders_in(reviewed: Reviewed, scheme: Scheme) -> list[Person]:
    """With the model last, if it gave that scheme's codes."""
    modelled = [line.modelled for line in reviewed.lines if line.modelled.code]
    return people_in(reviewed, scheme) + [MODEL] * bool(modelled and scheme.can_score(modelled))


def code_of(scheme: Scheme, key: str) -> str:
    """Agreement is taken on a scheme's codes, and so not on the kinds of MI-adherent."""
    return NOT_CODED if key == NO_CODE else scheme.behaviours[key].code


def code_names(scheme: Scheme, role: Role) -> dict[str, str]:
    names = {code: name for code, name in scheme.names.items() if scheme.behaviours[code].role == role}
    return names | ({NOT_CODED: "No code"} if scheme is MITI else {})


class CodersWork:
    def __init__(self, reviewed: Reviewed, coder: Person, scheme: Scheme) -> None:
        self.coder, self.scheme, self.is_model = coder, scheme, coder.id == MODEL.id
        self.reviewed = self._counted_on = reviewed.coded_by(coder, alone=not self.is_model).within(None)
        self._figures: dict[Span | None, CodersFigures] = {}
        self.keys = self._keys_in(self.reviewed)  # by row, also outside the sample
        entries = {row: self.reviewed.lines[row].code_by(coder.id, scheme) for row in self.keys}
        self.blind = {row for row, entry in entries.items() if self.is_model or (entry and entry.blind)}
        self.ratings = reviewed.ratings_by(coder.id) if scheme.ratings else {}
        self.sample: Span | None = None
        self.target, self.under_way, self.finished = "", False, False
        if scheme is MITI and reviewed.latest_by(coder.id, "coding"):
            formal = coding_of(reviewed, coder)
            self.sample, self.target = formal.sample, formal.target
            self.finished, self.under_way = bool(formal.finished), not formal.finished
            self._counted_on = formal.reviewed.coded_by(coder, alone=True)  # the lines that their form counts
        elif not self.is_model and reviewed.sample and self.keys.keys() <= reviewed.counted.keys():
            self.sample = reviewed.sample

    def rows(self, span: Span | None) -> list[int]:
        """Those that count there, coded or not."""
        return list(self.reviewed.within(span).counted)

    def said(self, span: Span | None) -> dict[int, Utterance]:
        """The lines that count there, by row, with this coder's codes alone."""
        return self._alone(self.reviewed.within(span))

    def turns_coded(self, role: Role, span: Span | None) -> tuple[int, int]:
        """In how many of that role's turns they coded a line, and how many there are."""
        return self._turns_coded(list(self._alone(self._counted_on.within(span)).values()), role)

    def figures(self, span: Span | None) -> CodersFigures:
        """None for what they did not code in full, and for a score with nothing to divide by."""
        if span not in self._figures:
            self._figures[span] = self._figures_of(list(self._alone(self._counted_on.within(span)).values()))
        return self._figures[span]

    def _keys_in(self, theirs: Reviewed) -> dict[int, str]:
        lines, roles = enumerate(theirs.lines), roles_of(self.scheme)
        if self.is_model:
            return {
                row: self.scheme.key_of(line.said) for row, line in lines if line.said.code and line.said.role in roles
            }
        entries = {row: line.code_by(self.coder.id, self.scheme) for row, line in lines}
        return {row: NEUTRAL if theirs.lines[row].off_target else key_in(e) for row, e in entries.items() if e}

    def _alone(self, theirs: Reviewed) -> dict[int, Utterance]:
        if self.is_model:
            return theirs.counted
        found = {}
        for row, said in theirs.counted.items():
            line, bare = theirs.lines[row], replace(uncoded(said, said.role), takes_floor=said.takes_floor)
            entry = line.code_by(self.coder.id, self.scheme)
            coded = with_code_of(bare, entry) if entry else bare
            found[row] = replace(coded, code=NEUTRAL) if entry and line.off_target else coded
        return found

    def _turns_coded(self, lines: Sequence[Utterance], role: Role) -> tuple[int, int]:
        turns = [[lines[place] for place in turn] for turn in volleys(lines) if lines[turn[0]].role == role]
        spoken = [turn for turn in turns if not all(is_backchannel(line.text) for line in turn)]
        return sum(any(line.code for line in turn) for turn in spoken), len(spoken)

    def _figures_of(self, lines: Sequence[Utterance]) -> CodersFigures:
        scheme = self.scheme
        summary = summarise(lines, timed=self.reviewed.timed, scheme=scheme)[scheme.rules[0]]
        found: dict[str, float | None] = {key: score.value for key, score in summary.scores.items()}
        found |= summary.estimated_counts
        if ADHERENT in self.keys.values():  # they did not say which kind it is
            found |= {key: None for key, formula in scheme.formulas.items() if "substantive" in formula.top}
        turns = {role: self._turns_coded(lines, role) for role in roles_of(scheme)}
        whole = {role for role, (coded, of) in turns.items() if of and coded >= ENOUGH_CODED * of}
        figures = {each.key: found.get(each.key) if each.role in whole else None for each in measures_of(scheme)}
        estimates = {name: each.value for name, each in estimated_ratings(scheme, lines).items()}
        ratings: Mapping[str, float] = estimates if self.is_model else self.ratings
        for name, mean in scheme.rating_means.items():
            if ratings.keys() >= set(mean.ratings):
                figures[f"{name.lower()}_global"] = fmean(ratings[part] for part in mean.ratings)
        return dict.fromkeys(figures) if self.under_way else {**figures, **ratings}
