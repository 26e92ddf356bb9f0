"""Join the model's utterance labels with people's turn labels. People win wherever they have spoken."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.dialogue import text_of
from mi_observer.observer_core.schemes.misc import NEUTRAL, QUESTIONS, REFLECTIONS
from mi_observer.training.labelling.labels import UNLABELLED, UNUSABLE, ModelLabel, labelled_line
from mi_observer.training.sessions import CorpusLine, CorpusSession


def relabelled(session: CorpusSession, labels: Sequence[ModelLabel], *, overruled: bool = True) -> CorpusSession:
    """The session as one line for each labelled range. Unusable ranges are left out."""
    turns = session.words_by_line()
    starts = [turn[0].start for turn in turns]
    lines: dict[int, CorpusLine] = {}
    in_turn: dict[int, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        touched = range(bisect_right(starts, label.start) - 1, bisect_right(starts, label.end - 1))
        own = {
            turn: [word for word in turns[turn] if label.start <= word.start < label.end]
            for turn in touched
            if session.lines[turn].role == label.role
        }
        if label.model_label != UNUSABLE:
            text = text_of(word for words in own.values() for word in words)
            turn = max(own, key=lambda turn: len(own[turn]))
            bare = CorpusLine(session.lines[turn].role, text)
            lines[index] = bare if label.model_label == UNLABELLED else labelled_line(label.model_label, text)
            in_turn[turn].append(index)
    for turn, indices in in_turn.items():
        if overruled and session.lines[turn].by_people:
            lines.update(zip(indices, reconcile(session.lines[turn], [lines[i] for i in indices]), strict=True))
    name = session.id.partition(":")[2]
    return replace(session, id=f"{session.corpus}_cut:{name}", lines=tuple(lines.values()))


def narrowed(session: CorpusSession, labels: Sequence[ModelLabel]) -> CorpusSession:
    """For a corpus whose rows are utterances already: the model adds only what people's labels leave open."""
    given = {label.start: label.model_label for label in labels if label.model_label != UNUSABLE}
    lines = []
    for line, words in zip(session.lines, session.words_by_line(), strict=True):
        model = labelled_line(given[words[0].start], "") if words and words[0].start in given else None
        if model and (agreed := tuple(code for code in line.codes if code in model.codes)):
            substantive = model.substantive if line.substantive is None else line.substantive
            lines.append(replace(line, codes=agreed, substantive=substantive, refined=model.refined))
        else:
            lines.append(line)
    return replace(session, lines=tuple(lines))


def reconcile(turn: CorpusLine, utterances: list[CorpusLine]) -> list[CorpusLine]:
    """Change the model's labels for a turn's utterances as little as agreeing with the turn's label takes."""
    # Only a client's lines are ever unlabelled, and each is either what the turn is or neutral.
    result = [
        line if line.codes else replace(line, codes=tuple(dict.fromkeys([*turn.codes, NEUTRAL]))) for line in utterances
    ]
    if len(result) == 1 or turn.codes == (NEUTRAL,):
        return [_held_to(line, turn.codes) for line in result]
    for behaviour in turn.behaviours:
        # People chose simple or complex, open or closed; the model only found which utterance it was.
        family = next((set(each) for each in (QUESTIONS, REFLECTIONS) if set(behaviour) <= set(each)), set(behaviour))
        result = [_held_to(line, behaviour) if family >= set(line.codes) else line for line in result]
    for behaviour in turn.behaviours:
        if not any(set(line.codes) <= set(behaviour) for line in result):
            free = [index for index, line in enumerate(result) if not line.by_people]
            if free:
                longest = max(free, key=lambda index: len(result[index].text))
                result[longest] = _held_to(result[longest], behaviour)
    return result


def _held_to(line: CorpusLine, codes: tuple[Code, ...]) -> CorpusLine:
    """What it is in another scheme stays, and is taught only where it goes with people's code."""
    if agreed := tuple(code for code in line.codes if code in codes):
        return replace(line, codes=agreed, by_people=True)
    return replace(line, codes=codes, substantive=None, by_people=True)
