"""Files from the Hugging Face hub, by its own client, carrying on from wherever an earlier attempt stopped.

`hf_hub_download` throws an interrupted file away and checks no checksum, so the two calls under it are used instead.
"""

import hashlib
import re
import ssl
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, tqdm  # type: ignore[attr-defined]

from mi_observer.observer_core.downloads import checksums
from mi_observer.observer_core.downloads.errors import DownloadError, NoSuchFile, Refused
from mi_observer.observer_core.downloads.room import UNFINISHED, making_room, size_words
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.writing import move

if TYPE_CHECKING:
    from mi_observer.observer_core.downloads.store import HubModel

constants.DOWNLOAD_CHUNK_SIZE = 100_000  # with its 10 MB, a slow line shows no progress, and a cut loses that much
_PATIENCE, _WAITS = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30), (2, 8)  # seconds


@dataclass(frozen=True)
class _File:
    url: str
    size: int
    version: str  # the SHA-256 of a large file
    target: Path

    @property
    def draft(self) -> Path:
        """Named for the version, so that the start of one is never joined to the end of another."""
        version = hashlib.sha256(self.version.encode()).hexdigest()[:12]
        return self.target.with_name(f"{self.target.name}.{version}{UNFINISHED}")

    @property
    def received(self) -> int:
        return next((path.stat().st_size for path in (self.target, self.draft) if path.exists()), 0)


def download(model: "HubModel", names: Sequence[str], progress: Progress, token: str | None) -> None:
    with _explained(model.repository):
        files = [_look_up(model, name, token) for name in names]
        total = sum(file.size for file in files)
        doing, shown = f"Downloading {model.repository} ({size_words(total)})", -1.0

        def report(arriving: int) -> None:
            nonlocal shown
            if (fraction := round((sum(file.received for file in files) + arriving) / total, 3)) != shown:
                progress(doing, shown := fraction)

        with making_room(model.folder, total - sum(file.received for file in files)):
            report(0)
            for file in files:
                _receive(file, token, report)
                _accept(file)


def _is_busy(error: HfHubHTTPError) -> bool:
    return error.response.status_code in (408, 429) or error.response.is_server_error


def _is_untrusted(error: BaseException) -> bool:
    cause = error.__cause__ or error.__context__
    return isinstance(error, ssl.SSLCertVerificationError) or (cause is not None and _is_untrusted(cause))


def _look_up(model: "HubModel", name: str, token: str | None) -> _File:
    url = partial(hf_hub_url, model.repository, name)
    ask = partial(get_hf_file_metadata, url(revision=model.revision), token=token or False, timeout=_PATIENCE)
    try:
        found = ask()  # with retries from the start, a computer that is offline would wait for 23 s
    except HfHubHTTPError as error:
        if not _is_busy(error):
            raise
        found = ask(retry_on_errors=True)
    if not (found.size and found.etag and found.commit_hash):
        raise DownloadError("Something other than huggingface.co answered. If this network has a sign-in page, use it.")
    return _File(url(revision=found.commit_hash), found.size, found.etag, model.folder / Path(name).name)


def _receive(file: _File, token: str | None, report: Callable[[int], None]) -> None:
    """`http_get` tries again after a dropped connection or a 429, but not after a 5xx."""

    class Reporting(tqdm):
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            report(max(int(n or 0), 0))

    headers = build_hf_headers(token=token or False)
    for wait in (*_WAITS, None):
        try:
            with file.draft.open("ab") as draft:
                had = draft.tell()
                http_get(
                    file.url, draft, resume_size=had, headers=headers, expected_size=file.size, tqdm_class=Reporting
                )
            return
        except HfHubHTTPError as error:
            if wait is None or not error.response.is_server_error:
                raise
            time.sleep(wait)
        except OSError as error:
            if error.errno:
                raise
            return  # the length is wrong, as `_accept` will say


def _accept(file: _File) -> None:
    digest = checksums.digest(file.draft)
    if file.received != file.size or (re.fullmatch("[0-9a-f]{64}", file.version) and digest != file.version):
        file.draft.unlink()
        raise DownloadError(f"{file.target.name} was damaged on its way here, and has been thrown away. Try again.")
    move(file.draft, file.target)
    checksums.note(file.target, digest)
    for outdated in file.target.parent.glob(f"{file.target.name}.*{UNFINISHED}"):
        outdated.unlink()


@contextmanager
def _explained(repository: str) -> Iterator[None]:
    try:
        yield
    except ObserverError:
        raise
    except HfHubHTTPError as error:
        status = error.response.status_code
        if _is_busy(error):
            raise DownloadError(
                f"huggingface.co is too busy to give the model {repository} (error {status}). "
                "Try again in a few minutes. What has arrived is kept."
            ) from error
        kind = NoSuchFile if isinstance(error, RemoteEntryNotFoundError) else Refused
        raise kind(
            f"The model {repository} was refused (error {status}). "
            "Ask your IT support whether this network blocks huggingface.co."
        ) from error
    except Exception as error:  # the HTTP client, TLS and a mistyped proxy each raise their own kinds
        if _is_untrusted(error):
            raise DownloadError(
                "This computer does not trust the certificate offered for huggingface.co. "
                "Ask your IT support to install your network's certificate, or use a model file from another computer."
            ) from error
        raise DownloadError(
            f"Could not download the model {repository} ({type(error).__name__}). "
            "Check the internet connection, then try again. What has arrived is kept."
        ) from error
