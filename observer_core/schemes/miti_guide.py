"""Reminders for a trained MITI coder, in our own words. They do not replace the manual."""

from mi_observer.observer_core.schemes.scheme import NO_CODE

MEANINGS = {
    "GI": "Facts or feedback, with no push to act on them",
    "PERSUADE": "Tries to sway the client, without leave",
    "PWP": "Advice that was invited, or is easy to turn down",
    "Q": "Open or closed, unless it is clearly Seek or Persuade",
    "SR": "Says back what was said. Choose it when in doubt",
    "CR": "Goes beyond the client's words to what they mean",
    "AF": "Credits a particular effort or quality of the client's",
    "SEEK": "Asks for leave, for agreement, or for a say",
    "EMPHASIZE": "Makes plain that the choice is the client's",
    "CONFRONT": "Openly disagrees, judges, warns or blames",
    NO_CODE: "Housekeeping, sympathy, or a lead-in to a question",
}

# For each global rating, what 1 to 5 look like.
ANCHORS = {
    "cultivating": (
        "Gathers facts or instructs. The client's own reasons to change get no attention.",
        "Picks up a reason to change here and there, and lets most go by.",
        "Takes up much of the talk for change, and passes over some good openings.",
        "Asks for talk of change, and answers it, all the way through.",
        "Keeps at it with purpose, so that the case for change grows fuller and stronger.",
    ),
    "softening": (
        "Again and again has the client spell out why things should stay as they are.",
        "Spends most of the time on obstacles and on reasons not to change.",
        "Tends to go along with talk against change, and at times steers away.",
        "Hears talk against change, and seldom stays with it.",
        "Answers talk against change so that it loses force, and moves the focus on.",
    ),
    "partnership": (
        "Takes charge as the one who knows, and supplies the answers.",
        "Invites the client in only for form's sake.",
        "Takes up the client's ideas unevenly, or with little conviction.",
        "Shares control, so that what the client offers alters the course of the talk.",
        "Draws on the client as the expert, who sets much of the direction.",
    ),
    "empathy": (
        "Makes next to no attempt to see things as the client does.",
        "Makes the odd attempt, which is shallow or off the mark.",
        "Is plainly working to understand, and gets there part of the time.",
        "Shows, time after time, a true grasp of what the client has put into words.",
        "Also catches what the client means and has not yet said.",
    ),
}
HOW_TO_RATE = "Go by your impression of the whole sample, and not by the counts. Begin at 3, and move up or down."
NEED_A_TARGET = ("cultivating", "softening")
