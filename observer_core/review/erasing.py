"""Take words out of an analysis and a log, for an erasure, an excerpt or an expiry."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance, Word
from mi_observer.observer_core.review.entries import Entry, Span
from mi_observer.observer_core.review.quoting import unquoted
from mi_observer.observer_core.review.recut import spelling, touches, words_of
from mi_observer.observer_core.scores.volleys import stand_in_word

FOR_EVER = 2**62
MARGIN = SAMPLE_RATE // 2  # the recogniser's times are rough, and half a name is still a name
_SHORTEST_REMNANT = SAMPLE_RATE


def reach_of(erasure: Entry) -> Span:
    return erasure.reach or erasure.span


def sound_of(erasure: Entry) -> Span:
    return erasure.sound or reach_of(erasure)


def outside(span: Span) -> list[Span]:
    return [(-1, span[0]), (span[1], FOR_EVER)]


def lines_without(lines: Iterable[Utterance], spans: Sequence[Span]) -> tuple[Utterance, ...]:
    return _sifted(lines, spans, lambda _: False)


def analysis_without(analysis: Analysis, spans: Sequence[Span]) -> Analysis:
    stretches = stretches_without(analysis.not_understood, spans)
    analysis = analysis.without_asides() if spans else analysis
    return replace(analysis, utterances=lines_without(analysis.utterances, spans), not_understood=stretches)


def after_erasure(analysis: Analysis, erasure: Entry, seen: Sequence[Utterance]) -> Analysis:
    """`seen` is the analysis that the person was reading.

    Another may have put the same words a little earlier or later, so near the edges it keeps only those that stayed.
    """
    start, end = reach_of(erasure)
    margin = MARGIN if analysis.timed else 0
    near, wide = (start - margin, end + margin), (start - 2 * margin, end + 2 * margin)

    def is_outside(word: Word) -> bool:
        return not (touches(word, (start, end)) and 2 * start <= word.start + word.end <= 2 * end)

    stayed = {spelling(w.text) for line in seen if touches(line, wide) for w in words_of(line) if is_outside(w)}
    lines = _sifted(analysis.utterances, [near], lambda word: is_outside(word) and spelling(word.text) in stayed)
    stretches = stretches_without(analysis.not_understood, [(start, end)])
    return replace(analysis.without_asides(), utterances=lines, not_understood=stretches)


def stretches_without(stretches: Iterable[Unheard], spans: Iterable[Span]) -> tuple[Unheard, ...]:
    """A sliver left over is only the roughness of the times."""
    left = list(stretches)
    for start, end in spans:
        if cut := [each for each in left if each.start < end and start < each.end]:
            ends = (piece for each in cut for piece in (replace(each, end=start), replace(each, start=end)))
            left = [each for each in left if each not in cut]
            left += [piece for piece in ends if piece.end - piece.start >= _SHORTEST_REMNANT]
    return tuple(sorted(left, key=lambda each: each.start))


def entry_without(entry: Entry, erasures: Iterable[Entry]) -> Entry:
    """A correction or a comment on a passage goes with it. Elsewhere, only what is quoted from it goes."""
    if not entry.text or not (unseen := [erasure for erasure in erasures if erasure.id not in entry.after]):
        return entry
    if any(entry.overlaps(*(reach_of(erasure) if entry.kind == "text" else erasure.span)) for erasure in unseen):
        return structs.replace(entry, text="", quotes=())
    return unquoted(entry, [erasure.span for erasure in unseen])


def wordless_entry(entry: Entry, *, on_loan: bool) -> Entry:
    """The goal is about the trainee, and goes on following her. The target stays with the session's owner alone."""
    stays = entry.kind == "goal" or (entry.kind == "coding" and not on_loan)
    return entry if stays else structs.replace(entry, text="", quotes=())


def wordless_line(line: Utterance) -> Utterance:
    """Keeps just what the scores need: speaking time, the number of words, and what ends a volley."""
    count = len(line.text.split())
    filler = [stand_in_word(line)] * count
    spoken = sum(each.end - each.start for each in line.words or (line,))
    text = " ".join(filler) + "?" * line.text.endswith("?")
    return replace(line, text=text, words=(Word("", line.speaker, line.start, line.start + spoken),))


def _sifted(lines: Iterable[Utterance], spans: Sequence[Span], spared: Callable[[Word], bool]) -> tuple[Utterance, ...]:
    """What is left of a line that was cut into has no code until the model has seen it again."""
    kept = []
    for line in lines:
        if not any(touches(line, span) for span in spans):
            kept.append(line)
        elif words := [w for w in words_of(line) if spared(w) or not any(touches(w, span) for span in spans)]:
            kept.append(line if len(words) == len(words_of(line)) else utterance_from(words, line.role, line.id))
    return tuple(kept)
