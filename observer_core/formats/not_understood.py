"""How every export speaks of speech that gave no words."""

from heapq import merge

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance

NOT_UNDERSTOOD = "[not understood]"  # stands for the words, in tables and captions


def lines_and_gaps(analysis: Analysis) -> list[Utterance | Unheard]:
    """The utterances in their own order, and each stretch in its place among them."""
    lines: tuple[Utterance | Unheard, ...] = analysis.utterances
    return list(merge(lines, analysis.not_understood, key=lambda each: each.start))


def seconds_not_understood(analysis: Analysis) -> float:
    return round(sum(gap.end - gap.start for gap in analysis.not_understood) / SAMPLE_RATE, 1)


def how_much_not_understood(analysis: Analysis) -> str:
    """A sentence, which is empty if all was understood."""
    if not (places := len(analysis.not_understood)):
        return ""
    length = length_words(seconds_not_understood(analysis))
    return f"Speech that was not understood, and is in no score: {length}, in {places} place{'s' * (places > 1)}."


def length_words(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 1), 60)
    return " ".join(f"{n} {unit}{'s' * (n > 1)}" for n, unit in ((minutes, "minute"), (rest, "second")) if n)
