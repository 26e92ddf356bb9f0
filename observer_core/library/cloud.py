"""Is a folder one that a program copies to a cloud? Judged by names and by the marks that those programs leave."""

import os
import re
from pathlib import Path

_NAMES = {
    "OneDrive": r"onedrive( ?-.*)?",
    "Dropbox": r"dropbox( \(.*\)|-.*)?|.* dropbox",
    "iCloud": r"icloud ?drive|mobile documents",
    "Google Drive": r"google ?drive([-:].*)?|my drive|shared drives",
    "Nextcloud": r"nextcloud(\d*|-.*)",
    "ownCloud": r"owncloud\d*",
    "Box": r"box|box sync|box-box",
    "pCloud": r"pcloud ?drive",
    "MEGA": r"mega(sync)?",
    "a cloud service": r"cloudstorage",  # where macOS keeps them all
}
_MARKS = {
    "Dropbox": ".dropbox.cache",
    "Google Drive": ".tmp.driveupload",
    "Nextcloud": ".sync_*.db",
    "ownCloud": "._sync_*.db",
    "Syncthing": ".stfolder",
}
_ONEDRIVE_SETTINGS = ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")


def syncing_service(folder: Path) -> str | None:
    folder = folder.resolve()
    if any(root and folder.is_relative_to(Path(root).resolve()) for root in map(os.environ.get, _ONEDRIVE_SETTINGS)):
        return "OneDrive"
    named = (name for name, form in _NAMES.items() for part in folder.parts if re.fullmatch(form, part.lower()))
    marked = (name for name, mark in _MARKS.items() for each in (folder, *folder.parents) if any(each.glob(mark)))
    return next(named, None) or next(marked, None)


def cloud_warning(folder: Path) -> str | None:
    if not (service := syncing_service(folder)):
        return None
    return (
        f"The library's folder seems to be synced by {service}. Sessions are encrypted, but copies would leave this "
        "computer and outlast deleting, and syncing can damage a recording. Turn syncing off for that folder, or ask "
        "your IT support to move it."
    )
