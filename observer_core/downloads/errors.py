"""Why a model could not be had."""

from mi_observer.observer_core.errors import ObserverError


class DownloadError(ObserverError):
    pass


class NotDownloaded(DownloadError):
    """Nothing was tried, because this process may not download."""


class Refused(DownloadError):
    """The hub, or something in front of it, said no. Being busy or out of reach is not that."""


class NoSuchFile(Refused):
    pass
