"""Words with the right speaker on one microphone: similar voices in simulated rooms, and real recordings.

The folder needs `read-speech/` (LibriSpeech clips in a folder for each reader, and `transcripts.tsv`).
Every .wav in its other folders that has an .rttm beside it is measured too.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import room_sound
from room_sound import Speech
from scipy.optimize import linear_sum_assignment
from scoring import pairs, tokens

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word
from mi_observer.observer_core.models.loading import Models, load_models
from mi_observer.observer_core.speakers.enrolment import voiceprints_of
from mi_observer.observer_core.speakers.phrases import find_phrases
from mi_observer.observer_core.speakers.speakers import Speakers
from mi_observer.observer_core.speech.batches import Batches
from mi_observer.observer_core.speech.detection import PATIENT, PROMPT, SpeechDetector
from mi_observer.observer_core.speech.streaming import Streaming
from mi_observer.observer_core.speech.transcription import Transcribed, Transcriber

_ENROLMENT = 12  # seconds at the start of each reading, which no conversation uses
_HARD_CASES: dict[str, tuple[int, Callable[..., Speech]]] = {  # each with how many people it takes
    "One 20 dB quieter": (2, partial(room_sound.quick_exchange, quieter_by=20)),
    "A 90/10 talk share": (2, room_sound.ninety_ten),
    "Words over the other's speech": (2, room_sound.interjections),
    "A return after silence": (2, room_sound.late_return),
    "A third voice": (3, room_sound.visit),
    "One voice": (1, room_sound.alone),
}


@dataclass(frozen=True)
class Case:
    kind: str
    name: str
    speech: Speech  # a real recording has turns without text in place of words
    enrolments: Sequence[Speech] = ()


def simulated(folder: Path, models: Models, seed: int) -> Iterator[Case]:
    sexes, rng = room_sound.readers(folder), np.random.default_rng(seed)
    readings = {name: room_sound.reading(folder, name, partial(words_in, models=models)) for name in sexes}
    parts = {name: room_sound.split(reading, _ENROLMENT) for name, reading in readings.items()}
    enrolled = {name: room_sound.alone(start, rng) for name, (start, _) in parts.items()}
    texts = {name: rest for name, (_, rest) in parts.items()}
    for sex in sorted(set(sexes.values())):
        names = [name for name in sexes if sexes[name] == sex]
        for pair in combinations(names[:: -1 if seed % 2 else 1], 2):
            speech = room_sound.quick_exchange(texts[pair[0]], texts[pair[1]], rng)
            yield Case("Same-sex pairs", "+".join(pair), speech, [enrolled[name] for name in names])
        for kind, (people, make) in _HARD_CASES.items():
            chosen = rng.permutation(names)[:people]
            yield Case(kind, "+".join(chosen), make(*(texts[name] for name in chosen), rng))


def recorded(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*/*.rttm")):
        rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
        spans = [(row[7], float(row[3]) * SAMPLE_RATE, float(row[4]) * SAMPLE_RATE) for row in rows]
        turns = [Word("", speaker, int(start), int(start + length)) for speaker, start, length in spans]
        yield Case(
            path.parent.name, path.stem, Speech(np.concatenate(list(AudioFile(path.with_suffix(".wav")))), turns)
        )


def hear(samples: Samples, models: Models, *, live: bool) -> list[list[Transcribed]]:
    """What the pipeline would learn at each of the moments when it shows something."""
    detector, transcriber = SpeechDetector(PROMPT if live else PATIENT), Transcriber(models.speech, models.multilingual)
    stretches = [*detector.feed(samples), *detector.finish()]
    if live:
        streaming = Streaming(transcriber)
        return [streaming.hear([stretch]) for stretch in stretches]
    batches = Batches(transcriber)
    return [batches.hear(stretches) + batches.finish()]


def words_in(samples: Samples, models: Models) -> list[Word]:
    return [word for step in hear(samples, models, live=False) for _, words in step for word in words]


def sort_voices(steps: Sequence[Sequence[Transcribed]], models: Models) -> tuple[Speakers, list[Word]]:
    """Also return the final words, each with the voice that was first shown at its place."""
    speakers, shown = Speakers(standardise=models.voices.needs_standardising), list[Word]()
    for step in steps:
        for stretch, words in step:
            speakers.note(stretch, find_phrases(stretch, words, models.voices, models.segmentation))
        shown += [word for word in speakers.changes()[1] if not shown or _middle(word) > shown[-1].end]
    first = (next((early for early in shown if early.end >= _middle(word)), word) for word in speakers.words())
    return speakers, [replace(word, speaker=early.speaker) for word, early in zip(speakers.words(), first, strict=True)]


def who_said(truth: Sequence[Word], heard: Sequence[Word]) -> list[tuple[str, str]]:
    """The true speaker and the voice given, for each word that can be placed: by its text, or else by its time."""
    if truth[0].text:
        matched = pairs(tokens(word.text for word in truth), tokens(word.text for word in heard))
        return [(truth[said.source].speaker, heard[written.source].speaker) for said, written in matched]
    speaking = [{turn.speaker for turn in truth if turn.start <= _middle(word) <= turn.end} for word in heard]
    return [(names.pop(), word.speaker) for names, word in zip(speaking, heard, strict=True) if len(names) == 1]


def best_match(words: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Each speaker's voice, by the one-to-one match that makes most words right."""
    counts, (people, voices) = Counter(words), (sorted(set(names)) for names in zip(*words, strict=True))
    rows, columns = linear_sum_assignment([[counts[p, v] for v in voices] for p in people], maximize=True)
    return {people[row]: voices[column] for row, column in zip(rows, columns, strict=True)}


def measure(case: Case, steps: Sequence[Sequence[Transcribed]], models: Models) -> Counter[str]:
    speakers, first_shown = sort_voices(steps, models)
    final, first = (who_said(case.speech.words, words) for words in (speakers.words(), first_shown))
    voice_of, people, truth = best_match(final), Counter(person for person, _ in final), case.speech.words
    if truth[0].text:  # a lost word is wrong too
        people = Counter(truth[token.source].speaker for token in tokens(word.text for word in truth))
    right = Counter(person for person, voice in final if voice_of.get(person) == voice)
    least = min(people, key=people.__getitem__)
    counts = Counter(
        recordings=1,
        counted=int(len(speakers.roles()) == len({word.speaker for word in case.speech.words})),
        words=people.total(),
        right=right.total(),
        first=sum(voice_of.get(person) == voice for person, voice in first),
        least=people[least],
        least_right=right[least],
    )
    if len(people) > 2:
        counts.update(thirds=1, other=int(speakers.roles().get(voice_of.get(least, "")) == "other"))
    for enrolment in case.enrolments:
        speakers.enrol(voiceprints_of(enrolment.samples, models.voices))
        present = enrolment.speaker in people
        counts["present"] += present
        counts["enrolments"] += 1
        if speakers.clinician:
            counts["recognised" if speakers.clinician == voice_of.get(enrolment.speaker) else "mistaken"] += 1
    return counts


def describe(counts: Counter[str], *, live: bool) -> str:
    parts = [
        f"{counts['right'] / counts['words']:.1%} of {counts['words']} words",
        f"{counts['first'] / counts['words']:.1%} as first shown" * live,
        f"{counts['least_right'] / counts['least']:.1%} for whoever says least",
        f"voices counted right in {counts['counted']} of {counts['recordings']}",
        f"the third is `other` in {counts['other']}" * bool(counts["thirds"]),
        f"enrolled voice found in {counts['recognised']} of {counts['present']}" * bool(counts["present"]),
        f"mistaken in {counts['mistaken']} of {counts['enrolments']}" * bool(counts["present"]),
    ]
    return ", ".join(filter(None, parts))


def _middle(word: Word) -> int:
    return (word.start + word.end) // 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="chooses rooms and turns; settings were tuned with 0")
    parser.add_argument("--live", action="store_true", help="hear stretch by stretch, though not at real-time pace")
    parser.add_argument("--only", default="", metavar="TEXT", help="the kinds of case whose names hold this")
    add_model_flags(parser)
    flags = parser.parse_args()
    models = load_models(model_options(flags), live=flags.live)
    print(models.names)
    ways = {"voiceprints alone": replace(models, segmentation=None)}
    ways |= {"with segmentation": models} if models.segmentation and not flags.live else {}
    totals: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for case in [*simulated(flags.folder / "read-speech", models, flags.seed), *recorded(flags.folder)]:
        if flags.only in case.kind:
            steps = hear(case.speech.samples, models, live=flags.live)
            for way, chosen in ways.items():
                totals[case.kind, way].update(counts := measure(case, steps, chosen))
                print(f"  {case.kind}, {case.name}, {way}: {describe(counts, live=flags.live)}", flush=True)
    for (kind, way), counts in totals.items():
        print(f"{kind}, {way}: {describe(counts, live=flags.live)}")


if __name__ == "__main__":
    main()
