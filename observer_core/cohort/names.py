"""The person that a file's or a folder's name may stand for, once its date is out of it."""

import re
import unicodedata
from collections.abc import Mapping

from mi_observer.observer_core.cohort.dates import CUT, is_month


def _any_of(words: str) -> str:
    return rf"(?<![^\W\d_])(?:{'|'.join(words.split())})(?![^\W\d_])"


_PEOPLE = "trainees? students? participants? therapists? clinicians? counsell?ors? learners? residents?"
# These say what a file is, or when in a course it was made.
_ABOUT_A_FILE = _any_of(
    f"{_PEOPLE} sessions? sess interviews? recordings? recorded rec records? transcripts? transcribed transcriptions? "
    "audio videos? voice memos? captions? subtitles? tapes? calls? meetings? zoom teams otter ai gmt utc personal room "
    "role.?plays? real.?plays? practice mi miti misc motivational interviewing coded codes codings? uncoded "
    "final draft copy new old version edited corrected reviewed feedback notes? samples? tests? untitled scripts? "
    "baseline intake pre post mid midterm follow.?up first second third fourth last next initial assessments? "
    "assignments? assignsubmission submissions? homework uploads? exports? files? folders? data work archives? "
    "downloads? documents? desktop dropbox onedrive my all other others todo done part week wk visit module term "
    "semester for from with and by at of the dr mr mrs ms prof"
)
# With one of these, the words around name a group, a place or somebody else.
_NOT_A_TRAINEE = _any_of(
    "cohorts? class(?:es)? groups? courses? team sites? clinics? hospital university college school programm?e? "
    "workshop training supervision supervisors? study project clients? patients? coders? raters?"
)
_SEASONS = _any_of("spring summer autumn fall winter day year round")
_CODE = re.compile(rf"(?:(?i:{_any_of(_PEOPLE + ' t p id')})[\s_#-]?|(?![SWV]\d)[A-Z]{{1,3}}-?)\d+")
_SURELY_A_PERSONS = re.compile(_any_of(_PEOPLE + " t p"), re.IGNORECASE)
_BETWEEN = re.compile(rf"[{CUT}\d()\[\]{{}}#+&;@~]+|\s[–—-]\s|__|[_\s]-|-[_\s]|['’]s\b")
_CODER = re.compile(r"(?<![^\W_])(?:coded[\s_-]?by|coder|rater)[\s_-]+(.+)", re.IGNORECASE)
_PARTICLES = {"al", "bin", "binti", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la", "le", "van", "von"}
_MOST_WORDS = 4


def name_key(name: str) -> str:
    """The same for Ann Lee, ann_lee and AnnLee."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in plain if unicodedata.category(each)[0] in "LMN")


def name_in(text: str, known: Mapping[str, str], *, is_file: bool) -> str:
    """Empty if there is none. `known` has the library's clinicians by `name_key`, and gives them their spelling."""
    if name_key(text) in known:
        return known[name_key(text)]
    text = _CODER.sub("", text)
    if code := _CODE.fullmatch(re.split(rf"[{CUT}]|_(?!\d+(?:_|$))", text.strip(f"{CUT} _-"))[0].strip(" _-")):
        return known.get(name_key(code[0]), code[0].replace("_", " "))
    spaced = text if " " in text.strip() else _parted(text)
    if not re.search(r"[\s_]", text) and (text.islower() or re.search(rf"[\d{CUT}]", text)):
        spaced = spaced.replace("-", "_")
    spaced = re.sub(rf"{_SEASONS}(?=[\s_'-]*(?:\d{{4}}|\d\d?\W*$))", CUT, spaced, flags=re.IGNORECASE)
    for piece in _BETWEEN.split(spaced):
        before, *after = re.split(_NOT_A_TRAINEE, piece, maxsplit=1, flags=re.IGNORECASE)
        for words in map(_words, re.split(_ABOUT_A_FILE, "" if after and not is_file else before, flags=re.IGNORECASE)):
            if name := _as_a_name(words, known, is_file=is_file):
                return known.get(name_key(name), name)
    code = _CODE.match(text.strip(f"{CUT} _-"))
    return known.get(name_key(code[0]), code[0].replace("_", " ")) if code else ""


def is_a_full_name(name: str) -> bool:
    """By its shape alone: two to four capitalised words, a script without capitals, or such as "Trainee 7"."""
    words = [word for word in name.split() if word not in _PARTICLES]
    if any(map(str.isdigit, name)):
        return bool(_SURELY_A_PERSONS.match(name))
    return len(words) <= _MOST_WORDS and (
        name.lower() == name.upper() or (len(words) > 1 and all(word[0].isupper() for word in words))
    )


def coder_in(text: str) -> str:
    """As in "coded by Sam Roy" or "Rater 2"."""
    found = _CODER.search(text)
    if found and (mark := re.match(r"(\d+|[A-Z])(?![^\W_])", found[1])):
        return f"Coder {mark[0]}"
    return name_in(found[1], {}, is_file=True) if found else ""


def _parted(text: str) -> str:
    """AnnLee is two words, and McKay and MacDonald are one."""

    def gap(match: re.Match[str]) -> str:
        return "_" * (match[1].islower() and match[2].istitle())

    return re.sub(r"(?<=([^\W\d_]{2}))(?<!Mac)(?=([^\W\d_]{2}))", gap, text)


def _words(piece: str) -> list[str]:
    last, _, first = piece.strip(" _,").partition(",")
    words = (word.strip("-'’") for word in re.split(r"[\s_.,]+", f"{first} {last}"))
    return [word for word in words if name_key(word)]


def _as_a_name(words: list[str], known: Mapping[str, str], *, is_file: bool) -> str:
    if is_file:  # it may go on to say what the session was about
        starts = (words[:count] for count in range(min(len(words), _MOST_WORDS), 1, -1))
        words = next((start for start in starts if name_key("".join(start)) in known), words)
    while len(words) > 1 and words[0][0].isupper() and words[-1].islower():
        words = words[:-1]
    name = " ".join(words)
    if name_key(name) not in known and (is_month(name) or name.casefold() in ("am", "pm") or _is_letters(words)):
        return ""
    if name.islower() or (name.isupper() and len(name) > 3):
        return " ".join(
            word.lower() if place and word.lower() in _PARTICLES and place < len(words) - 1 else word.title()
            for place, word in enumerate(words)
        )
    return name


def _is_letters(words: list[str]) -> bool:
    return all(len(word) == 1 and word.isascii() for word in words)
