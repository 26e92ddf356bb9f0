"""What every group of calls on an open library builds on."""

import os

from mi_observer.observer_core.application.workspace import Workspace

File = str | os.PathLike[str]


class LibraryCalls:
    """A task of its workspace is done when it returns, by models in this process."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
