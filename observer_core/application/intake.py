"""From the files that a person offers to sessions in the queue."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from mi_observer.observer_core.application.importing import Dialogue, Found, Import
from mi_observer.observer_core.application.tasks import Task
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.library import handover
from mi_observer.observer_core.library.adding import Addition, file_date
from mi_observer.observer_core.library.records import SessionDetails


@dataclass(frozen=True)
class Offer:
    """One session's files, with its transcript as the person confirmed it."""

    item: Import
    dialogue: Dialogue | None

    def usual_details(self, workspace: Workspace) -> SessionDetails:
        settings, saved_in = workspace.preferences.settings, self.dialogue and self.dialogue.scheme
        return SessionDetails(clinician=settings.name, date=file_date(self.item), scheme=saved_in or settings.scheme)

    def add_to(
        self,
        workspace: Workspace,
        details: SessionDetails,
        stated: Collection[str],
        *,
        coded_by: str = "",
        therapist: str | None = None,
        own_voice: bool = False,
    ) -> Task:
        """`stated` names the details that the person gave. Without a date among them, the file's is taken."""
        dated = details if "date" in stated else structs.replace(details, date=file_date(self.item))
        if self.dialogue:  # one of our own results brings its scheme and target
            scheme = details.scheme if "scheme" in stated else self.dialogue.scheme or details.scheme
            dated = structs.replace(dated, scheme=scheme, target=details.target or self.dialogue.given_target)
        addition = Addition(self.item, self.dialogue, dated, coded_by, therapist, own_voice, frozenset(stated))
        return workspace.sessions.add(addition)


def sort_out(paths: Sequence[Path], find: Callable[[list[Path]], Found]) -> tuple[list[Path], Found]:
    """The hand-over files, also those in folders, and what `find` makes of the rest."""
    found = find([path for path in paths if not _is_hand_over(path)])
    hand_overs = list(filter(_is_hand_over, [*paths, *found.skipped]))
    return hand_overs, Found(found.imports, found.problems, [path for path in found.skipped if path not in hand_overs])


def is_a_batch(found: Found) -> bool:
    """Several sessions. A transcript and a recording from one folder may yet be one."""
    items = found.imports
    if len(items) != 2 or len({item.files[0].absolute().parent for item in items}) > 1:
        return len(items) > 1
    return {(bool(item.transcript), bool(item.recording)) for item in items} != {(True, False), (False, True)}


def as_one(offers: Sequence[Offer]) -> Offer | None:
    """A lone transcript and a lone recording may be one session, whatever their names."""
    typed = [offer for offer in offers if not offer.item.sounds]
    heard = [offer.item.recording for offer in offers if offer.item.recording and not offer.dialogue]
    if (len(offers), len(typed), len(heard)) != (2, 1, 1):
        return None
    return replace(typed[0], item=replace(typed[0].item, recording=heard[0]))


def _is_hand_over(path: Path) -> bool:
    return path.suffix.lower() == handover.SUFFIX
