"""The application, put together. A command opens one for a moment, and a window keeps a `LiveWorkspace` open."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.listing import Listing
from mi_observer.observer_core.application.mailbox import Mailbox
from mi_observer.observer_core.application.model_runners import ModelRunner
from mi_observer.observer_core.application.preferences import Preferences
from mi_observer.observer_core.application.sessions import Sessions
from mi_observer.observer_core.application.tasks import Task, TaskQueue
from mi_observer.observer_core.library.expiry import expire
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import Progress

if TYPE_CHECKING:
    from mi_observer.observer_core.application.cohort_import import Imports
    from mi_observer.observer_core.application.sharing import Sharing


class Workspace:
    """It belongs to the thread that made it."""

    OLD_BACKUPS = "The old recovery key still opens backups made before now, so back up again and destroy those."

    def __init__(
        self,
        runner_for: Callable[[Progress], ModelRunner],
        listeners: Listeners,
        mailbox: Mailbox,
        *,
        inline: Progress | None = None,
    ) -> None:
        self.listeners, self.mailbox, self.access = listeners, mailbox, Access()
        self.queue = TaskQueue(mailbox, listeners.sessions_changed, inline=inline)
        self.sessions = Sessions(self.access, self.queue, runner_for, listeners.sessions_changed)
        self.listing, self.preferences = Listing(self.access, self.queue), Preferences(self.access)

    @cached_property
    def sharing(self) -> "Sharing":
        from mi_observer.observer_core.application.sharing import Sharing  # the export formats are slow to import

        return Sharing(self.access, self.queue, self.listeners)

    @cached_property
    def imports(self) -> "Imports":
        from mi_observer.observer_core.application.cohort_import import Imports

        return Imports(self.access, self.queue, self.sessions, self.listeners)

    @property
    def library(self) -> Library:
        return self.access.library

    @property
    def locked(self) -> bool:
        return self.access.locked

    def expire(self) -> list[str]:
        """Returns what the user should know of the library."""
        return list(filter(None, [self.library.warning, *expire(self.library)]))

    def renew_key(self, passphrase: str | None) -> Task:
        """The old recovery key then opens nothing in the library. A wrong passphrase is refused at once."""

        def renew(progress: Progress) -> str:
            library.renew_key(passphrase, progress)
            return "Done"

        (library := self.library).vault.key(passphrase)
        return self.queue.run("A new recovery key", renew)

    def close(self) -> None:
        self.queue.close()
        self.access.close()


@contextmanager
def unlocked_workspace(
    ask: Callable[[str], str],
    tell: Callable[[str], object],
    progress: Progress,
    options: ModelOptions | None = None,
    *,
    create: bool = False,
    tell_key: bool = True,
) -> Iterator[Workspace]:
    """For a program with one thread. Tasks are done when they return, by models in this process."""

    @cache
    def analyser() -> ModelRunner:
        from mi_observer.observer_core.application.analyser import Analyser

        return Analyser(options or ModelOptions(), progress)

    with closing(Workspace(lambda _: analyser(), Listeners(said=tell), Mailbox(), inline=progress)) as workspace:
        if workspace.access.unlock_by_asking(ask, create=create):
            key = f": {workspace.preferences.recovery_key}" if tell_key else "."
            tell(f"Made a library. Keep its recovery key somewhere safe{key}")
        workspace.access.note_voice()
        for notice in filter(None, [workspace.access.cloud_warning, *workspace.expire()]):
            tell(notice)
        yield workspace
        workspace.library.catch_up()
