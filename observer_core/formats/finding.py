"""Turn dropped files and folders into sessions to import. Nearly always only names are looked at."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.own import is_earlier_output

# Best first: where a session comes in several forms, the earliest here is used.
TRANSCRIPTS = (
    *(
        ".eaf",
        ".vtt",
        ".srt",
        ".sbv",
        ".otr",
        ".docx",
        ".xlsx",
        ".csv",
        ".tsv",
        ".txt",
        ".text",
        ".md",
        ".rtf",
        ".html",
        ".htm",
    ),
    *(".pdf", ".jsonl", ".json"),
    *(".doc", ".odt", ".pages", ".xls", ".ods", ".numbers"),  # to be refused with the cause, not passed over
)
RECORDINGS = (
    *(
        ".wav",
        ".flac",
        ".m4a",
        ".mp3",
        ".ogg",
        ".oga",
        ".opus",
        ".aac",
        ".aif",
        ".aiff",
        ".caf",
        ".amr",
        ".wma",
        ".qta",
    ),
    *(".mp4", ".mov", ".m4v", ".webm", ".mkv", ".avi", ".wmv", ".3gp", ".3gpp", ".3ga", ".mpg", ".mpeg"),
)
MOST_FILES = 50_000
_TRACKS_FOLDER = "audio record"
_ZOOM_FILE = re.compile(r"(?:audio|video)\d{6,}|audio_only|zoom_\d+|(?:meeting_saved_)?closed_caption")
_ZOOM_TRACK = re.compile(r"audio(?:_only_(?:\d+_)?)?(\D.*?)\d{6,}|audio_only_\d+_(.+)")
_CHAT = re.compile(r"(?:meeting_saved_(?:new_)?|gmt\d.*)?chat")
_ENDING = re.compile(r"(?:[ ._-]+(?:transcript|cc|captions|en|en-us|otter[._]ai|audio|video|recording|\d+x\d+))+$")


@dataclass(frozen=True)
class Import:
    """One session: a transcript, sound, or both."""

    name: str
    transcript: Path | None = None
    recording: Path | None = None  # everyone together
    tracks: tuple[Path, ...] = ()  # a file for each person, all starting at one moment

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.transcript, self.recording, *self.tracks) if path]

    @property
    def sounds(self) -> tuple[Path, ...]:
        """What to mix for replay; empty for a transcript alone."""
        return (self.recording,) if self.recording else self.tracks


@dataclass
class Found:
    imports: list[Import] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # a line for each given path that is of no use
    skipped: list[Path] = field(default_factory=list)  # other files in the folders, and second copies


def find_imports(paths: Iterable[Path], ignore: Callable[[Path], bool] = lambda _: False) -> Found:
    """A transcript and a recording are one session if they share a folder and a name, or are a Zoom meeting's.

    `ignore` says which of a folder's files to pass over without a word.
    """
    found, groups = Found(), dict[tuple[Path, str], list[Path]]()
    for path in paths:
        try:
            files = _files_in(path, found, ignore) if path.is_dir() else [_checked(path)]
        except ObserverError as error:
            found.problems.append(str(error))
            continue
        for file in files:
            groups.setdefault(_session_of(file), []).append(file)
    for (folder, key), files in groups.items():
        imports = _imports(list(dict.fromkeys(files)), None if key else folder.resolve().name)
        found.imports += imports
        found.skipped += [file for file in files if not any(file in each.files for each in imports)]
    return found


def track_speaker(path: Path) -> str:
    """Zoom writes Ann Lee's file as audioAnnLee11234567890.m4a."""
    named = _ZOOM_TRACK.fullmatch(path.stem)
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", named[1] or named[2]) if named else path.stem


def _checked(path: Path) -> Path:
    if not path.exists():
        raise ObserverError(f"{path} does not exist. Check the name and the folder.")
    if not path.is_file():
        raise ObserverError(f"{path} is not a file. Choose a recording, a transcript or a folder.")
    return path


def _files_in(folder: Path, found: Found, ignore: Callable[[Path], bool]) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        if len(files) > MOST_FILES:
            raise ObserverError(f"{folder} holds more than {MOST_FILES:,} files. Choose a folder inside it.")
    files = [file for file in files if not ignore(file)]
    usable = {
        file: None
        for file in files
        if file.suffix.lower() in TRANSCRIPTS + RECORDINGS and not _CHAT.fullmatch(file.stem.lower()) and file.is_file()
    }
    if not usable:
        raise ObserverError(f"{folder} holds no recordings or transcripts. Choose another folder.")
    found.skipped += [file for file in files if file not in usable]
    return list(usable)


def _is_transcript(file: Path) -> bool:
    """Where the name does not say, text and documents are transcripts, and the rest may be sound."""
    if (suffix := file.suffix.lower()) in TRANSCRIPTS + RECORDINGS:
        return suffix in TRANSCRIPTS
    if suffix == ".casaa":  # to be refused with the cause, and not as sound
        return True
    try:
        with file.open("rb") as opened:
            head = opened.read(1024)
    except OSError:
        return False
    return head.startswith((b"%PDF-", b"PK\3\4", b"\xff\xfe")) or not re.search(rb"[\0-\x08\x0e-\x19]", head)


def _is_own_output(file: Path) -> bool:
    kinds = {".json": ["result"], ".html": ["page"], ".pdf": ["pdf", "form.pdf"], ".docx": ["form.docx"]}
    return any(is_earlier_output(file, kind) for kind in kinds.get(file.suffix.lower(), ()))


def _is_track(file: Path) -> bool:
    named = file.resolve().parent.name.lower() == _TRACKS_FOLDER or _ZOOM_TRACK.fullmatch(file.stem)
    return bool(named) and file.suffix.lower() not in TRANSCRIPTS


def _session_of(file: Path) -> tuple[Path, str]:
    """A folder and a name, which is empty for a Zoom meeting: its folder is the session."""
    stem, folder = file.stem.lower(), file.absolute().parent
    if folder.name.lower() == _TRACKS_FOLDER:
        return folder.parent, ""
    return folder, "" if _is_track(file) or _ZOOM_FILE.fullmatch(stem) else _ENDING.sub("", stem) or stem


def _imports(files: list[Path], meeting: str | None) -> list[Import]:
    kinds = TRANSCRIPTS + RECORDINGS
    files.sort(key=lambda file: ((*kinds, file.suffix.lower()).index(file.suffix.lower()), ".cc." in file.name))
    texts = [file for file in files if _is_transcript(file)]
    tracks = [file for file in files if _is_track(file)]
    tracks = tracks if len(tracks) > 1 else []
    sounds = [file for file in files if file not in texts and file not in tracks]
    if not sounds and not tracks:  # a result beside its transcript is no second session
        return [Import(t.stem, t) for t in texts if t is texts[0] or not _is_own_output(t)]
    text = next((text for text in texts if not _is_own_output(text)), None)
    if meeting is None or (len(files) == 1 and not tracks):
        return [Import((text or sounds[0]).stem, text, sounds[0])]
    parts = [sound for sound in sounds if sound.suffix == sounds[0].suffix]
    if len(parts) > 1:  # recording was stopped and started again, so nothing else lines up with a part
        return [Import(f"{meeting} {part.stem}", None, part) for part in parts]
    # Each person's own sound tells speakers and words better than Zoom's live captions do.
    return [Import(meeting, None if tracks else text, next(iter(sounds), None), tuple(tracks))]
