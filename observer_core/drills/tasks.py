"""Set a drill's task on a statement."""

from collections.abc import Iterable

from mi_observer.observer_core.drills.judge import Exercise
from mi_observer.observer_core.drills.kinds import OPEN, Drill
from mi_observer.observer_core.drills.reading import Cue, lines_of
from mi_observer.observer_core.drills.statements import Statement


def task_for(drill: Drill, statement: Statement, seen: Iterable[str] = (), used: Iterable[str] = ()) -> Exercise:
    """`seen` are the example replies that have been shown, and `used` the trainee's replies to other statements."""
    cue = Cue(tuple(lines_of(statement.says, "client")), statement.target, statement.fitting_words)
    given = () if drill is OPEN else (drill.given(statement),)  # one word may be all that it takes to open a question
    return Exercise(drill, cue, (*given, *seen), tuple(used))
