"""Teach `follows`: a reflection follows from the client's own words, and not from other words put in their place."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.training.sessions import CorpusLine, CorpusSession

_SHARE = 0.45  # of the windows that hold a reflection
_FROM_THE_SAME_SESSION = 0.4  # so that sharing a subject is not enough
_FAR = 12  # lines; any nearer, and it may well follow
_FEWEST_WORDS = 4


class Mismatches:
    """Stand-ins come from the window's own corpus, so that their style does not give them away."""

    def __init__(self, sessions: Sequence[CorpusSession]) -> None:
        self._pools: dict[tuple[str, bool], list[CorpusLine]] = defaultdict(list)
        for session in sessions:
            for line in filter(_can_stand_in, session.lines):
                self._pools[session.corpus, line.is_reflection].append(line)

    def taught(
        self, window: Sequence[CorpusLine], session: CorpusSession, first: int, chance: random.Random
    ) -> list[CorpusLine]:
        """The window, which starts at line `first`, with `follows` filled in. At times one exchange is spoilt."""
        lines, heard = list(window), None
        answering: dict[int, int] = {}  # for a reflection, the last thing that the client said
        for place, line in enumerate(window):
            if line.role == "client" and not is_backchannel(line.text):
                heard = place
            elif line.is_reflection and line.follows is None and heard is not None:
                answering[place], lines[place] = heard, replace(line, follows=True)
        if not answering or chance.random() > _SHARE:
            return lines
        place = chance.choice(list(answering))
        # With more of the client's words in sight, replacing one line of them could leave the reflection right.
        only_source = not any(line.role == "client" for line in window[: answering[place]])
        swaps_client = only_source and chance.random() < 0.5
        far = [line for at, line in enumerate(session.lines) if abs(at - first - place) > _FAR and _can_stand_in(line)]
        far = [line for line in far if line.is_reflection != swaps_client]
        pool = (
            far if far and chance.random() < _FROM_THE_SAME_SESSION else self._pools[session.corpus, not swaps_client]
        )
        if not pool or (text := chance.choice(pool).text) in {line.text for line in window}:
            return lines
        if swaps_client:
            lines[answering[place]] = CorpusLine("client", text, target=window[0].target)
        else:
            lines[place] = replace(lines[place], text=text)
        spoilt = [at for at in answering if answering[at] == answering[place]] if swaps_client else [place]
        for at in spoilt:  # after other words it may be no reflection at all, but a verdict, so it has no code
            lines[at] = CorpusLine("therapist", lines[at].text, follows=False, target=window[0].target)
        return lines


def _can_stand_in(line: CorpusLine) -> bool:
    return (line.role == "client" or line.is_reflection) and len(line.text.split()) >= _FEWEST_WORDS
