"""What the index holds of a session: its card, and the words to find it by."""

import hashlib
import re
import sys
from functools import cache
from pathlib import Path

from mi_observer.observer_core.agreement.work import people_in
from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.review.coached import coaching_of
from mi_observer.observer_core.review.entries import CODE_KINDS, EntryKind
from mi_observer.observer_core.review.measures import figures
from mi_observer.observer_core.review.miti_figures import miti_figures
from mi_observer.observer_core.review.quoting import UNSPACED
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import SCHEMES, scheme_for

_WORD = re.compile(rf"([{UNSPACED}]+)|[^\W_{UNSPACED}]+")
_JUDGEMENTS: tuple[EntryKind, ...] = (*CODE_KINDS, "global", "comment", "feedback", "goal")
_SCORING_CODE = ("*.py", *(f"{each}/*.py" for each in ("coaching", "coding", "library", "review", "schemes", "scores")))


def card_of(session: Session) -> Card:
    reviewed, analysis = session.reviewed, session.analysis
    scheme = scheme_for(session.facts.details.scheme, [line.said for line in reviewed.lines])
    coaching = None if session.blind else coaching_of(reviewed, scheme)
    step = coaching and coaching.step
    return Card(
        session.facts,
        duration=session.sound.length or analysis.duration,
        has_audio=session.sound.length > 0,
        # The coder's precision, in brackets, follows the device and is no change of model.
        models=f"{analysis.models.get('coder', '').partition(' (')[0]}; {analysis.models.get('speech', '')}",
        figures={} if session.blind else figures(reviewed) | miti_figures(reviewed),
        supervised=_is_supervised(reviewed),
        blind=session.blind,
        reviewed_share=reviewed.reviewed_share,
        goal=session.in_sight.goal,
        step=step.key if step else "",
        step_figure=coaching.figures[step.key] if coaching and step else "",
        mended=coaching.mended if coaching else {},
        misfits=len(reviewed.misfits),
        coders={name: people for name, scheme in SCHEMES.items() if (people := people_in(reviewed, scheme))},
        unsent=bool(session.unsent),
    )


def _is_supervised(reviewed: Reviewed) -> bool:
    judges = {entry.author for kind in _JUDGEMENTS for entry in reviewed.of(kind)}
    return any(reviewed.coders.capacity(person) != "clinician" for person in judges)


def words_in(session: Session) -> str:
    details, reviewed = session.facts.details, session.in_sight
    texts = [session.id, details.client, details.clinician, details.target, details.date.isoformat()]
    if not session.facts.words_expired:
        texts += [line.said.text for line in reviewed.lines]
        texts += [entry.text for entry in reviewed.of("comment") + reviewed.of("feedback")]
    return " ".join(sorted(search_terms(" ".join(texts))))


def search_terms(text: str) -> set[str]:
    """In a script without spaces, each letter with the next."""
    terms: set[str] = set()
    for word in _WORD.finditer(text.lower()):
        terms |= {run[place : place + 2] for place in range(len(run))} if (run := word[1]) else {word[0]}
    return terms


@cache
def scoring_version() -> str:
    """From the code itself, so that nobody has to remember to raise a number. A bundle has no source, only its date."""
    core = Path(__file__).parents[1]
    digest = hashlib.sha256(str(Path(sys.executable).stat().st_mtime_ns if hasattr(sys, "frozen") else 0).encode())
    for path in sorted(path for pattern in _SCORING_CODE for path in core.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
