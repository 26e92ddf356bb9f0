"""Whose each file is, and of which day, from the names of a tree of folders. What could be otherwise is said.

A tree is read as a whole. Its trainees are named at one level of it: a depth of folder, the files, or the folder that
holds them all. That is the outermost level with names, unless a later one is far more like people's names.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import fmean
from typing import Literal

from rapidfuzz import fuzz, process, utils

from mi_observer.observer_core.cohort.dates import CUT, LACKS, DateOrder, Written, date_in, year_in
from mi_observer.observer_core.cohort.names import coder_in, is_a_full_name, name_in, name_key

Depth = int | Literal["file", "top"]  # a number counts folders down from the top one, which holds every file
_CLEARLY = 0.5  # more like a name, where a full name is 1 and one that the library knows is 2
_NEARLY = 88  # percent alike
_ROLE_PLAY = re.compile(r"role[\s_-]?play", re.IGNORECASE)
_LACKING = {
    "year": "“{}” has no year.",
    "separators": "“{}” may be a number, and no date.",
    "a sure day": "“{}” may be a session's number and then only the month.",
    "day": "“{}” gives only the month.",
}


@dataclass(frozen=True)
class Named:
    """One session's place in the tree."""

    folder: Path
    name: str
    saved: date  # when its file last was


@dataclass
class Filed:
    shown: str  # its path from the top folder
    trainee: str = ""
    day: date = date.min
    role_play: bool = False
    coder: str = ""  # whose codes it holds, if its path says
    trainee_doubt: str = ""
    date_doubt: str = ""
    needs_order: bool = False  # its date is in numbers that can be read in more than one order
    names: dict[Depth, str] = field(default_factory=dict)  # what each level of its path would call the trainee


@dataclass(frozen=True)
class Rules:
    """What a person has said of the whole tree."""

    trainee_from: Depth | None = None
    date_order: DateOrder | None = None


def file_all(
    sessions: Sequence[Named], chosen: Sequence[Path], known: Iterable[str], owner: str, today: date, rules: Rules
) -> list[Filed]:
    """`chosen` are the paths that a person gave. No folder above them is read. With no name, a file is the owner's."""
    top = _holding([each.folder for each in sessions])
    base = _holding([top, *(path if path.is_dir() else path.parent for path in chosen)])
    above = [base.name, *top.relative_to(base).parts] if top.is_relative_to(base) else [top.name]
    paths = [_below(each, top) for each in sessions]
    spellings = {name_key(name): name for name in known if name_key(name)}
    written = {part: date_in(part, today) for part in {*above, *(part for path in paths for part in path)}}
    bare = {part: each.rest if each else part for part, each in written.items()}
    filed = []
    for path in paths:
        names: dict[Depth, str] = {
            depth: name_in(bare[part], spellings, is_file=False) for depth, part in enumerate(path[:-1], 1)
        }
        names["file"] = name_in(bare[path[-1]], spellings, is_file=True)
        names["top"] = next(filter(None, (name_in(bare[each], spellings, is_file=False) for each in above[::-1])), "")
        played = any(map(_ROLE_PLAY.search, (*above, *path)))
        coder = next(filter(None, (coder_in(bare[part]) for part in (*above, *path)[::-1])), "")
        names = {level: name for level, name in names.items() if name}
        filed.append(Filed("/".join(path), role_play=played, coder=coder, names=names))
    _Naming(filed, paths, written, spellings).settle(rules.trainee_from, owner)
    dates = [_date_of([*above, *path], written, today) for path in paths]
    _settle_dates(filed, sessions, dates, rules.date_order)
    return filed


def _holding(folders: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath([os.path.abspath(each) for each in folders]))  # noqa: PTH100
    except ValueError:  # on several drives
        return Path()


def _below(session: Named, top: Path) -> list[str]:
    folder = _holding([session.folder])
    parts = folder.relative_to(top).parts if folder.is_relative_to(top) else folder.parts[-1:]
    # A name that is not in the system's encoding holds surrogates, which cannot be stored.
    return [unicodedata.normalize("NFC", part.encode(errors="replace").decode()) for part in (*parts, session.name)]


class _Naming:
    def __init__(
        self,
        filed: Sequence[Filed],
        paths: Sequence[list[str]],
        written: Mapping[str, Written | None],
        known: Mapping[str, str],
    ) -> None:
        self._filed, self._paths, self._written, self._known = filed, paths, written, known
        levels = {level for each in filed for level in each.names}
        self._scores = {level: fmean(self._likeness(each.names.get(level, "")) for each in filed) for level in levels}
        self._variety = {level: len({each.names.get(level) for each in filed} - {None}) for level in levels}
        self._named_folders = Counter(level for each in filed for level in each.names if isinstance(level, int))

    def settle(self, given: Depth | None, owner: str) -> None:
        levels = []
        for each, path in zip(self._filed, self._paths, strict=True):
            level, each.trainee, each.trainee_doubt = (
                self._as_told(each, path, given) if given else self._by_the_tree(each, path)
            )
            if not each.trainee:
                each.trainee, each.trainee_doubt = owner, "No trainee's name was found in its path."
            levels.append(level)
        spelt: dict[str, str] = dict(self._known)
        for each in sorted(self._filed, key=lambda each: -len(each.trainee)):
            each.trainee = spelt.setdefault(name_key(each.trainee), each.trainee)
        self._question(levels)

    def _likeness(self, name: str) -> int:
        return 0 if not name else 2 if name_key(name) in self._known else int(is_a_full_name(name))

    def _as_told(self, filed: Filed, path: list[str], level: Depth) -> tuple[Depth, str, str]:
        as_it_is = path[level - 1] if isinstance(level, int) and level < len(path) else ""
        return level, filed.names.get(level, as_it_is), ""

    def _by_the_tree(self, filed: Filed, path: list[str]) -> tuple[Depth, str, str]:
        names, scores = filed.names, self._scores
        if not any(isinstance(level, int) for level in names) and (odd := self._odd_folder(filed, path)):
            return odd, path[odd - 1], f"“{path[odd - 1]}” may not be a trainee's name."
        if not names:
            return "file", "", ""
        level = first = next(iter(names))
        for later in names:
            if scores[level] < _CLEARLY and scores[later] >= scores[level] + _CLEARLY:
                level = later
        name, likeness = names[level], self._likeness(names[level])
        recognised = likeness == 2 and (level == "top" or self._variety[level] > 1)
        for other, rival in names.items():
            if name_key(rival) == name_key(name) or (isinstance(level, int) and not isinstance(other, int)):
                continue
            passed_over = other == first and not recognised and (isinstance(other, int) or self._likeness(rival))
            if passed_over or (scores[other] > scores[level] - _CLEARLY and (likeness or isinstance(other, int))):
                return level, name, f"The trainee may be “{rival}”."
        if isinstance(level, int) or likeness == 2 or (likeness and (level == "top" or self._variety[level] > 1)):
            return level, name, ""
        plausible = likeness or (self._written[path[-1]] if level == "file" else True)
        return level, name if plausible else "", f"“{name}” may not be a trainee's name."

    def _odd_folder(self, filed: Filed, path: list[str]) -> int | None:
        """One that stands among trainees' folders, or is all that tells people apart, such as June or 1042."""
        if any(self._likeness(name) for level, name in filed.names.items() if level == "file"):
            return None
        for depth, count in sorted(self._named_folders.items()):
            if depth < len(path) and 2 * count >= len(self._filed):
                return depth
        codes = (depth for depth, part in enumerate(path[:-1], 1) if re.fullmatch(r"\D?(?!(?:19|20)\d\d$)\d+", part))
        return None if self._likeness(filed.names.get("top", "")) else next(codes, None)

    def _question(self, levels: Sequence[Depth]) -> None:
        """What only the other files, or the library, can cast doubt on."""
        here = {name_key(each.trainee): each.trainee for each in self._filed if not each.trainee_doubt}
        folders: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for each, path, level in zip(self._filed, self._paths, levels, strict=True):
            if isinstance(level, int) and level < len(path) and not self._written[path[level - 1]]:
                folders[each.trainee, *path[: level - 1]].add(path[level - 1])
        absent = [name for key, name in self._known.items() if key not in here]
        alike = {name: _nearest(name, absent) for key, name in here.items() if key not in self._known}
        for each, path, level in zip(self._filed, self._paths, levels, strict=True):
            own = name_key(each.names.get("file", ""))
            if each.trainee_doubt:
                continue
            if level != "file" and own in here and own != name_key(each.trainee):
                each.trainee_doubt = f"Its folder says {each.trainee}, and its name says {here[own]}."
            elif isinstance(level, int) and len(folders.get((each.trainee, *path[: level - 1]), ())) > 1:
                each.trainee_doubt = "Several folders have this name. If they are different people, tell them apart."
            elif near := alike.get(each.trainee):
                each.trainee_doubt = f"This may be {near}, who is already in the library."


def _nearest(name: str, others: Sequence[str]) -> str:
    """A slip of the pen, the names the other way round, or one of them alone."""
    found = process.extractOne(
        name, others, scorer=fuzz.token_set_ratio, processor=utils.default_process, score_cutoff=_NEARLY
    )
    return found[0] if found and not any(map(str.isdigit, name)) else ""


def _date_of(path: Sequence[str], written: Mapping[str, Written | None], today: date) -> tuple[Written, str] | None:
    """The fullest, and of those the nearest to the file. With the folder that gave it, if one did."""
    found = [(each, "/".join(path[: place + 1])) for place, part in enumerate(path[:-1]) if (each := written[part])]
    found += [(own, "")] if (own := written[path[-1]]) else []
    if nested := re.search(r"(?:^|/)(\d{4}/[^/]{1,15}/\d\d?)(?!\d)", "/".join(path)):
        found[:0] = [(each, "")] if (each := date_in(nested[1], today)) else []
    if not found:
        return None
    best, folder = min(found[::-1], key=lambda each: (max(LACKS.index(each[0].lacks), 1), len(each[0].days) > 1))
    if own and own.lacks in ("", "century") and not set(best.days) <= set(own.days):
        best, folder = own, ""
    years = (year_in(part, today) for part in path[::-1])
    if (
        best.lacks == "year"
        and (year := next(filter(None, years), None))
        and (dated := date_in(best.text, today, year))
    ):
        return Written(f"{best.text} {year}", dated.readings, "", best.rest), folder
    return best, folder


def _settle_dates(
    filed: Sequence[Filed],
    sessions: Sequence[Named],
    dates: Sequence[tuple[Written, str] | None],
    given: DateOrder | None,
) -> None:
    habits: dict[str, set[DateOrder]] = defaultdict(set)  # how each trainee writes dates that can be read one way only
    for each, found in zip(filed, dates, strict=True):
        if found and len(found[0].readings) == 1 and found[0].lacks != "separators":
            habits[each.trainee].update(filter(None, [found[0].readings[0][0]]))
    usual = Counter(order for orders in habits.values() for order in orders).most_common(1)
    sharing = Counter((each.trainee, found[1]) for each, found in zip(filed, dates, strict=True) if found and found[1])
    for each, session, found in zip(filed, sessions, dates, strict=True):
        if not found:
            each.day, each.date_doubt = session.saved, "No date was found in its path. This is when it was last saved."
            continue
        written, habit = found[0], habits[each.trainee]
        order = given or (min(habit) if len(habit) == 1 and not each.trainee_doubt else None)
        days = written.read_as(order) if order else written.days
        each.needs_order = len(written.days) > 1 or written.lacks == "separators"
        each.day = session.saved if session.saved in days else written.read_as(usual[0][0] if usual else "day")[0]
        if len(days) == 1:
            each.day = days[0]
        if len(days) > 1:
            each.date_doubt = f"“{written.text}” may be {' or '.join(f'{day.day} {day:%b %Y}' for day in days[:3])}."
        elif written.lacks in _LACKING and not (given and written.lacks == "separators"):
            each.date_doubt = _LACKING[written.lacks].format(written.text)
        elif found[1] and (sharing[each.trainee, found[1]] > 1 or _is_a_batchs(written, found[1], len(filed))):
            each.date_doubt = "The date is a folder's, and may not be this session's."


def _is_a_batchs(written: Written, folder: str, sessions: int) -> bool:
    """Such as "Export 2024-06-01", which holds everything."""
    return sessions > 1 and "/" not in folder and bool(name_key(written.rest.replace(CUT, "")))
