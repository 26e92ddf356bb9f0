"""Which runs each study needs. The full size is the papers' own; the small one is what a laptop can afford."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mi_observer.observer_core.coding.folder import HeadTask, Objective
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.presets import PRESETS, THESIS_BACKBONES
from mi_observer.training.selection import FOLDS, TARGETS
from mi_observer.training.sessions import CorpusSession
from mi_observer.training.studies import papers
from mi_observer.training.trainer import Run

SMALL_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
_GENERAL, _MEDICAL = ("dailydialog",), ("aci", "mts", "primock")
_TASKS: tuple[HeadTask, ...] = ("categorise", "forecast")
# A small run reads about this many windows, whatever the size of the data.
_WINDOWS = {"thesis": 7200, "gru": 21_600, "categorise": 3000, "forecast": 3000, "pretraining": 1200}
_MOST_PASSES = 3
_RATES = {"thesis": 1.5e-3, "gru": 2e-3, "joint": 5e-4}  # any higher, joint runs often give only the commonest code

Trial = tuple[Run, ...]
"""Stages, each starting from the one before. The last is measured."""


@dataclass(frozen=True)
class StudyEntry:
    """A row of a table. Its trials' results are pooled: the two roles' models, or the five folds."""

    table: str
    name: str
    trials: tuple[Trial, ...]
    paper: tuple[float, ...]  # macro-F1 for the client and the therapist, or accuracy


class Grids:
    """Each study yields its entries. A table's first entry is the one that the others are compared with."""

    def __init__(self, sessions: Sequence[CorpusSession], *, small: bool, backbone: str | None = None) -> None:
        self._small, self._backbone = small, backbone or (SMALL_BACKBONE if small else None)
        self._lines: Counter[str] = Counter()
        for session in sessions:
            self._lines[session.corpus] += len(session.lines) * (session.split == "train")
        self._target = self._present(TARGETS)

    def encodings(self) -> Iterator[StudyEntry]:
        for backbone in self._thesis_backbones():
            for encoding, paper in papers.ENCODINGS.items():
                yield StudyEntry(backbone, encoding, self._separate("thesis", backbone, encoding=encoding), paper)

    def unified(self) -> Iterator[StudyEntry]:
        for backbone in self._thesis_backbones():
            yield StudyEntry(
                backbone, "separate", self._separate("thesis", backbone), papers.ENCODINGS["SPEAKER-SPAN-SEP"]
            )
            yield StudyEntry(backbone, "unified", ((self._run("thesis", backbone=backbone),),), papers.UNIFIED)

    def gru(self) -> Iterator[StudyEntry]:
        for backbone in self._thesis_backbones():
            yield StudyEntry(backbone, "hierarchical GRU", self._separate("gru", backbone), papers.GRU)
            best = papers.ENCODINGS["SPEAKER-SPAN-SEP"]
            yield StudyEntry(backbone, "SPEAKER-SPAN-SEP", self._separate("thesis", backbone), best)

    def objectives(self) -> Iterator[StudyEntry]:
        for task in _TASKS:
            few = self._small and task == "forecast"
            yield from self._pretrained(task, ["order"] if few else list(papers.BY_SCHEDULE), ["multi"])

    def schedules(self) -> Iterator[StudyEntry]:
        for task in _TASKS[:1] if self._small else _TASKS:
            yield from self._pretrained(task, ["mlm"] if self._small else list(papers.BY_SCHEDULE), papers.SCHEDULES)

    def fractions(self) -> Iterator[StudyEntry]:
        for which, task in enumerate(_TASKS[:1] if self._small else _TASKS):
            for place, share in enumerate(papers.LABEL_SHARES):
                for objective, figures in list(papers.BY_LABEL_SHARE.items())[: 2 if self._small else None]:
                    name = f"{objective}, multi" if objective else "no pretraining"
                    trials = self._trials(task, objective, "multi", share)
                    yield StudyEntry(f"{task}, {share:.0%} of the labels", name, trials, (figures[which][place],))

    def _thesis_backbones(self) -> Sequence[str]:
        return [self._backbone] if self._backbone else THESIS_BACKBONES

    def _separate(self, preset: str, backbone: str, **coder: Any) -> tuple[Trial, ...]:
        return tuple((self._run(preset, backbone=backbone, roles=role, **coder),) for role in ("client", "therapist"))

    def _pretrained(
        self, task: HeadTask, objectives: Sequence[Objective], schedules: Sequence[str]
    ) -> Iterator[StudyEntry]:
        which = _TASKS.index(task)
        yield StudyEntry(task, "no pretraining", self._trials(task, None, ""), (papers.NO_PRETRAINING[which],))
        for objective in objectives:
            for schedule in schedules:
                paper = papers.BY_SCHEDULE[objective][which][papers.SCHEDULES.index(schedule)]
                yield StudyEntry(task, f"{objective}, {schedule}", self._trials(task, objective, schedule), (paper,))

    def _trials(
        self, task: HeadTask, objective: Objective | None, schedule: str, share: float = 1
    ) -> tuple[Trial, ...]:
        """Stages that read nothing of the target corpus are the same in every fold, and so are trained once."""
        stages = self._schedule(schedule) if objective else []
        pretraining = [self._run("joint", corpora, 1 / len(stages), task=objective) for corpora in stages]
        reading = "first" if task == "forecast" else "separator"
        tuning = replace(self._run("joint", task=task, reading=reading), label_share=share)
        if self._small:  # fewer labels are read more often, or there would be next to no steps
            passes = {
                corpus: round(min(times / share**0.5, _MOST_PASSES), 4) for corpus, times in tuning.passes.items()
            }
            return ((*pretraining, replace(tuning, passes=passes)),)
        return tuple(
            tuple(replace(run, fold=fold) if set(run.passes) & set(TARGETS) else run for run in (*pretraining, tuning))
            for fold in range(FOLDS)
        )

    def _schedule(self, name: str) -> list[list[str]]:
        if name == "small":
            return [self._target]
        stages = [self._present(_GENERAL), self._present(_MEDICAL), self._target]
        return stages if name == "multi" else [[corpus for stage in stages for corpus in stage]]

    def _run(self, preset: str, corpora: Sequence[str] = (), part: float = 1, **coder: Any) -> Run:
        """`corpora` are for pretraining, of which this stage is a `part`."""
        run, pretrains, corpora = PRESETS[preset], bool(corpora), corpora or self._target
        settings = replace(run.coder, **{"backbone": self._backbone or run.coder.backbone, **coder})
        if not self._small:
            return replace(run, coder=settings, passes=dict.fromkeys(corpora, 1.0))
        windows = _WINDOWS["pretraining" if pretrains else settings.task if preset == "joint" else preset] * part
        passes = round(min(windows / sum(self._lines[corpus] for corpus in corpora), _MOST_PASSES), 4)
        history, most_tokens = (4, 128) if preset == "joint" else (2, 80)
        settings = replace(settings, adapter_rank=16, history=history, most_tokens=most_tokens)
        return Run(settings, dict.fromkeys(corpora, passes), learning_rate=_RATES[preset], loss=run.loss, augment=False)

    def _present(self, corpora: Sequence[str]) -> list[str]:
        if present := [corpus for corpus in corpora if self._lines[corpus]]:
            return present
        raise ObserverError(f"This study needs {' or '.join(corpora)} in the data. docs/methods.md says how to add it.")
