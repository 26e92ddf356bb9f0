"""Made-up exchanges with the counts that the MITI's volley rules give them, and a long session built from them."""

from collections import Counter
from dataclasses import replace

from library.made_up import MODELS, SECOND, coded, details

from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import Analysis, Turn
from mi_observer.observer_core.schemes import MITI

CLIENT = None  # in place of a code
ANSWER = (CLIENT, "I have been thinking about that a good deal lately.")
WORKED = {
    "three questions count as one": (
        [("Q", "How did the week go?"), ("Q", "Did you get out much?"), ("Q", "Who did you see?")],
        {"Q": 1},
    ),
    "any complex reflection makes the volley's reflection complex": (
        [("SR", "It was a long week."), ("CR", "You are tired of carrying it alone."), ("SR", "And you slept badly.")],
        {"CR": 1},
    ),
    "permission outranks persuasion": (
        [("PERSUADE", "A walk would do you good."), ("PWP", "Throw this out if it is no use, but try mornings.")],
        {"PWP": 1},
    ),
    "a reflection and then a question earn both": (
        [("SR", "The evenings are the hard part."), ("Q", "Is that how you see it?")],
        {"SR": 1, "Q": 1},
    ),
    "a lead-in earns nothing": (
        [("none", "Earlier you brought up your sister."), ("Q", "What does she make of it?")],
        {"Q": 1},
    ),
    "a passing sound does not end a volley": (
        [("GI", "Alcohol breaks up deep sleep."), (CLIENT, "Yeah."), ("GI", "The effect lasts most of the night.")],
        {"GI": 1},
    ),
    "a yes that answers a reflection does": (
        [("SR", "You skipped it on Tuesday."), (CLIENT, "Yeah."), ("SR", "And on Wednesday as well.")],
        {"SR": 2},
    ),
    "so does a sound that answers a question": (
        [("Q", "Was that at home?"), (CLIENT, "Mm-hm."), ("Q", "Were you on your own?")],
        {"Q": 2},
    ),
    "asking leave counts as well as the advice": (
        [("SEEK", "Could I offer an idea?"), (CLIENT, "Please go ahead."), ("PWP", "You might keep none at home.")],
        {"SEEK": 1, "PWP": 1},
    ),
    "sympathy and bare praise have no code": ([("none", "I am sorry to hear that."), ("none", "Good stuff.")], {}),
    "all eight slots go together, each once": (
        [
            ("AF", "You stuck with it through a rough month."),
            ("AF", "That shows real patience."),
            ("GI", "Cravings tend to peak and then fade."),
            ("PERSUADE", "You ought to write them down."),
            ("CONFRONT", "You are kidding yourself about the weekends."),
            ("CR", "Part of you already knows that."),
            ("EMPHASIZE", "In the end only you can decide."),
            ("SEEK", "Shall we look at it together?"),
            ("Q", "Where would you begin?"),
        ],
        dict.fromkeys(("AF", "GI", "PERSUADE", "CONFRONT", "CR", "EMPHASIZE", "SEEK", "Q"), 1),
    ),
}
ROUND = [line for lines, _ in WORKED.values() for line in (*lines, ANSWER)]
ROUND_COUNTS = sum((Counter(counts) for _, counts in WORKED.values()), Counter())
CODE_OF = {text: code for code, text in ROUND}
ROUND_LENGTH = 10 * 60 * SECOND  # so any 20 minutes that begin with a volley hold two rounds
STEP = ROUND_LENGTH // len(ROUND)


def every_count(counts, times=1):
    return {code: times * counts.get(code, 0) for code in MITI.names}


def turns(script):
    starts = (n // len(ROUND) * ROUND_LENGTH + n % len(ROUND) * STEP for n in range(len(script)))
    return [
        Turn("Therapist" if code else "Client", text, start, start + STEP - SECOND)
        for (code, text), start in zip(script, starts, strict=True)
    ]


def with_a_miti_head(line):
    """Sure, and wrong: it takes every line for Confront, and the empathy for 4.6."""
    chances = {key: 0.9 if key == "CONFRONT" else 0.01 for key in MITI.keys}
    impressions = dict.fromkeys(MITI.ratings, (4.6, 0.3))
    return replace(line, code="MIN", probabilities={"MIN": 1.0}, by_scheme={"miti": chances}, impressions=impressions)


def session_of(library, script, *, miti_head=False, **about):
    roles = {"Therapist": "therapist", "Client": "client"}
    lines = map(coded, utterances_from_turns(said := turns(script), roles, keep_rows=True))
    lines = (with_a_miti_head(line) if miti_head and line.role == "therapist" else line for line in lines)
    session = library.start_recording(details(**about))
    session.sound.close()
    session.save_analysis(Analysis(tuple(lines), said[-1].end + SECOND, MODELS))
    return session


def captions(script):
    def stamp(position):
        return f"00:{position // SECOND // 60:02}:{position / SECOND % 60:06.3f}"

    cues = (f"{stamp(turn.start)} --> {stamp(turn.end)}\n<v {turn.speaker}>{turn.text}\n" for turn in turns(script))
    return "\n".join(["WEBVTT\n", *cues])


def code_all(formal):
    for line in list(formal.sheet):
        if line.to_code:
            formal.code([line.index], CODE_OF[line.utterance.text])
