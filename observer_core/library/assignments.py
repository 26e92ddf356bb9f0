"""Drills in a hand-over file: out from a supervisor, and back with the trainee's replies."""

from datetime import date
from pathlib import Path

from msgspec import structs

from mi_observer.observer_core.drills.records import Assignment, PracticeRecord
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import handover, practice
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.settings import Contact
from mi_observer.observer_core.writing import check_output, replacing

_MAGIC = b"MI Observer hand-over of drills\n"


def holds_drills(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


def assign(library: Library, assignment: Assignment, to: Contact, path: Path) -> None:
    check_output(path, holds_drills)
    with replacing(path) as file:
        file.write(handover.sealed_for(library, to, assignment, _MAGIC))
        practice.add(library, PracticeRecord(assignments=(assignment,)))
    library.note("handed over drills")


def send_back(library: Library, assignment: Assignment, to: Contact, path: Path) -> None:
    """Only the replies to that assignment go."""
    check_output(path, holds_drills)
    replies = tuple(each for each in practice.read(library).attempts if each.assignment == assignment.id)
    with replacing(path) as file:
        file.write(handover.sealed_for(library, to, structs.replace(assignment, returned=replies), _MAGIC))
    library.note("handed over drills")


def receive(library: Library, path: Path) -> handover.Received:
    sender, arrived = handover.unpack(library, path, Assignment, _MAGIC)
    if arrived.expires < date.today():
        raise ObserverError(f"{path.name} expired on {arrived.expires}. Ask {sender.name} to send it again.")
    with library.exclusively():
        here = next((each for each in practice.read(library).assignments if each.id == arrived.id), None)
        if here and (here.supervisor, here.trainee) == (library.me.id, sender.id):
            replies = PracticeRecord(here.returned).updated(PracticeRecord(arrived.returned)).attempts
            kept, message = structs.replace(here, returned=replies), f"Replies from {sender.name} are under Practice."
        elif (arrived.supervisor, arrived.trainee) != (sender.id, library.me.id):
            raise ObserverError(f"{path.name} holds replies to drills that are no longer here.")
        elif here:
            return handover.Received("", "These drills were taken in before, so nothing has changed.")
        else:
            kept, message = arrived, f"Drills from {sender.name} are under Practice."
            library.configure(practice_erased=library.settings.practice_erased - {arrived.id})
        practice.add(library, PracticeRecord(assignments=(kept,)))
    library.note("received drills")
    return handover.Received("", message)
