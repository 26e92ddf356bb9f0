"""Every state of a session, and every way from one to another. Only `Sessions` moves a session along them.

A state at rest is read from the session's file. A state under way lasts only as long as the process: after a crash the
file says which work is due, and that starts again.
"""

from collections.abc import Callable
from enum import Enum, auto

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.records import Card, Facts


class State(Enum):
    # Under way
    RECORDING = auto()  # and analysed live
    PAUSED = auto()
    RECORDING_ONLY = auto()  # the live analysis failed, and the sound is still kept
    PAUSED_ONLY = auto()
    FINISHING = auto()  # the sound has ended, and the live analysis is catching up
    ANALYSING = auto()  # for the first time
    IMPROVING = auto()  # the better pass
    REANALYSING = auto()  # because a person asked
    RECODING = auto()  # the same words, for a new target behaviour or a scheme that they lack
    # At rest
    UNANALYSED = auto()
    LIVE_RESULTS = auto()  # a better pass is due
    OLD_CODES = auto()  # its words are due to be coded again
    READY = auto()
    SCORES_ONLY = auto()  # its words have expired, which the library does to a session at rest
    ELSEWHERE = auto()  # under way in another process, which holds its claim
    DAMAGED = auto()  # its file does not open
    DELETED = auto()


class Trigger(Enum):
    PAUSE = auto()
    RESUME = auto()
    STOP = auto()
    HEARD_LIVE = auto()  # the live analysis has reached the end; once more after each swap of roles
    LIVE_FAILED = auto()
    ANALYSE = auto()
    ANALYSED = auto()
    INTERRUPTED = auto()  # by a failure or by closing, so the work is still due
    CANCELLED = auto()  # by a person
    RECODE = auto()  # if work is under way, this comes when that has ended
    CHOOSE = auto()  # another of the analyses that are kept
    DELETE = auto()


_S, _T = State, Trigger
TRANSITIONS: dict[State, dict[Trigger, State]] = {
    _S.RECORDING: {_T.PAUSE: _S.PAUSED, _T.STOP: _S.FINISHING, _T.LIVE_FAILED: _S.RECORDING_ONLY},
    _S.PAUSED: {_T.RESUME: _S.RECORDING, _T.STOP: _S.FINISHING, _T.LIVE_FAILED: _S.PAUSED_ONLY},
    _S.RECORDING_ONLY: {_T.PAUSE: _S.PAUSED_ONLY, _T.STOP: _S.UNANALYSED},
    _S.PAUSED_ONLY: {_T.RESUME: _S.RECORDING_ONLY, _T.STOP: _S.UNANALYSED},
    _S.FINISHING: {_T.HEARD_LIVE: _S.LIVE_RESULTS, _T.LIVE_FAILED: _S.UNANALYSED},
    _S.UNANALYSED: {_T.ANALYSE: _S.ANALYSING},
    _S.ANALYSING: {_T.ANALYSED: _S.READY, _T.INTERRUPTED: _S.UNANALYSED, _T.CANCELLED: _S.UNANALYSED},
    _S.LIVE_RESULTS: {_T.ANALYSE: _S.IMPROVING, _T.HEARD_LIVE: _S.LIVE_RESULTS},
    _S.IMPROVING: {
        _T.ANALYSED: _S.READY,
        _T.INTERRUPTED: _S.LIVE_RESULTS,
        _T.CANCELLED: _S.READY,  # the live results stay for good
        _T.HEARD_LIVE: _S.LIVE_RESULTS,
    },
    _S.READY: {
        _T.ANALYSE: _S.REANALYSING,
        _T.CHOOSE: _S.READY,
        _T.RECODE: _S.OLD_CODES,
        _T.HEARD_LIVE: _S.LIVE_RESULTS,
    },
    _S.REANALYSING: {
        _T.ANALYSED: _S.READY,
        _T.INTERRUPTED: _S.READY,
        _T.CANCELLED: _S.READY,
        _T.HEARD_LIVE: _S.LIVE_RESULTS,
    },
    _S.OLD_CODES: {_T.ANALYSE: _S.RECODING, _T.CHOOSE: _S.READY, _T.HEARD_LIVE: _S.LIVE_RESULTS},
    _S.RECODING: {
        _T.ANALYSED: _S.READY,
        _T.INTERRUPTED: _S.OLD_CODES,
        _T.CANCELLED: _S.READY,
        _T.HEARD_LIVE: _S.LIVE_RESULTS,
    },
    _S.SCORES_ONLY: {},
    _S.ELSEWHERE: {},
    _S.DAMAGED: {},
    _S.DELETED: {},
}
for _state in set(State) - {_S.ELSEWHERE, _S.DELETED}:
    TRANSITIONS[_state][_T.DELETE] = _S.DELETED

LISTENING = frozenset({_S.RECORDING, _S.RECORDING_ONLY})
ON_PAUSE = frozenset({_S.PAUSED, _S.PAUSED_ONLY})
CAPTURING = LISTENING | ON_PAUSE
HEARING = CAPTURING | {_S.FINISHING}
UNDER_WAY = HEARING | {_S.ANALYSING, _S.IMPROVING, _S.REANALYSING, _S.RECODING}
WORK_DUE = frozenset({_S.UNANALYSED, _S.LIVE_RESULTS, _S.OLD_CODES})

_WORDS = {
    **dict.fromkeys(LISTENING, "Recording"),
    **dict.fromkeys(ON_PAUSE, "Paused"),
    **dict.fromkeys([_S.FINISHING, _S.ANALYSING, _S.REANALYSING], "Being analysed"),
    **dict.fromkeys([_S.LIVE_RESULTS, _S.IMPROVING], "Better pass pending"),
    **dict.fromkeys([_S.OLD_CODES, _S.RECODING], "New codes pending"),
    _S.UNANALYSED: "Not analysed yet",
    _S.READY: "Ready",
    _S.SCORES_ONLY: "Scores only",
    _S.ELSEWHERE: "In progress elsewhere",
    _S.DAMAGED: "Cannot be opened",
    _S.DELETED: "Deleted",
}


class NotNow(ObserverError):
    def __init__(self, state: State) -> None:
        super().__init__(f"That cannot be done to a session whose state is “{_WORDS[state]}”.")


def after(state: State, trigger: Trigger) -> State:
    if trigger not in TRANSITIONS[state]:
        raise NotNow(state)
    return TRANSITIONS[state][trigger]


def at_rest(facts: Facts) -> State:
    if facts.words_expired:
        return State.SCORES_ONLY
    if not facts.analysed:
        return State.UNANALYSED
    if facts.awaits_better_pass:
        return State.LIVE_RESULTS
    return State.OLD_CODES if facts.awaits_recoding else State.READY


def listed_state(card: Card, is_claimed: Callable[[str], bool]) -> State:
    if card.problem:
        return State.DAMAGED
    state = at_rest(card.facts)
    return State.ELSEWHERE if state in WORK_DUE and is_claimed(card.facts.id) else state


def state_words(state: State, card: Card) -> str:
    """A session that is ready is told by what it waits for, or where it stands in supervision."""
    facts = card.facts
    for holds, words in [
        (card.misfits, "Needs a decision"),
        (facts.in_inbox and facts.loan, "To review"),
        (facts.in_inbox, "Came back"),
        (facts.loan, "Sent back"),
        (facts.audio_expired, "Audio expired"),
        (facts.merged, "Reviewed"),
        (any(copy.kind == "hand-over" for copy in facts.copies), "Handed over"),
    ]:
        if holds and state is State.READY:
            return words
    return _WORDS[state]
