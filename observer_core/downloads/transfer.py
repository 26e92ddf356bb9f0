"""Files from the Hugging Face hub, carrying on from wherever an earlier attempt stopped.

The hub's own `hf_hub_download` throws an interrupted file away. Its HTTP client is used all the same, since that takes
the system's proxy and certificates. Xet, which has a client of its own, is never involved.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from httpx2 import HTTPError
from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from mi_observer.observer_core.downloads import checksums
from mi_observer.observer_core.downloads.room import making_room
from mi_observer.observer_core.downloads.store import UNFINISHED, DownloadError, HubModel, NoSuchFile, Refused
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress

_PATIENCE = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)  # seconds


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


def download(model: HubModel, names: Sequence[str], progress: Progress, token: str | None) -> None:
    with _explained(model.repository):
        files = [_look_up(model, name, token) for name in names]
        total = sum(file.size for file in files)
        doing, shown = f"Downloading {model.repository} ({max(total / 1e6, 1):.0f} MB)", -1.0

        def report() -> None:
            nonlocal shown
            if (fraction := round(sum(file.received for file in files) / total, 3)) != shown:
                progress(doing, shown := fraction)

        with making_room(model.folder, total - sum(file.received for file in files)):
            report()
            for file in files:
                _receive(file, token, report)
                _accept(file)


def _look_up(model: HubModel, name: str, token: str | None) -> _File:
    url = hf_hub_url(model.repository, name, revision=model.revision)
    found = get_hf_file_metadata(url, token=token or False, timeout=_PATIENCE)
    if not (found.size and found.etag and found.commit_hash):
        raise DownloadError("Something other than huggingface.co answered. If this network has a sign-in page, use it.")
    return _File(
        hf_hub_url(model.repository, name, revision=found.commit_hash), found.size, found.etag, model.folder / name
    )


def _receive(file: _File, token: str | None, report: Callable[[], None]) -> None:
    """A connection that drops is opened again for as long as each one gets further."""
    while (before := file.received) < file.size:
        headers = build_hf_headers(token=token or False, headers={"Accept-Encoding": "identity"})
        headers |= {"Range": f"bytes={before}-"} if before else {}
        try:
            with get_session().stream("GET", file.url, headers=headers, timeout=_PATIENCE) as response:
                response.raise_for_status()
                with file.draft.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as draft:
                    for piece in response.iter_bytes():
                        draft.write(piece)
                        report()
        except HTTPError:
            if file.received <= before:
                raise
        if file.received <= before:
            return


def _accept(file: _File) -> None:
    digest = checksums.digest(file.draft)
    if file.received != file.size or (re.fullmatch("[0-9a-f]{64}", file.version) and digest != file.version):
        file.draft.unlink()
        raise DownloadError(f"{file.target.name} was damaged on its way here, and has been thrown away. Try again.")
    file.draft.replace(file.target)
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
        kind = NoSuchFile if isinstance(error, RemoteEntryNotFoundError) else Refused
        raise kind(
            f"The model {repository} was refused (error {error.response.status_code}). "
            "Try again later, or ask your IT support whether this network blocks huggingface.co."
        ) from error
    except Exception as error:  # the HTTP client, TLS and a mistyped proxy each raise their own kinds
        if "certificate" in str(error).lower():
            raise DownloadError(
                "This computer does not trust the certificate offered for huggingface.co. "
                "Ask your IT support to install your network's certificate, or use a model file from another computer."
            ) from error
        raise DownloadError(
            f"Could not download the model {repository} ({type(error).__name__}). "
            "Check the internet connection, then try again. What has arrived is kept."
        ) from error
