"""Made-up trainees: their files, and their sessions as a coder would leave them. No real person is described."""

import random
from dataclasses import replace
from datetime import date, timedelta

from library.made_up import MODELS, SCRIPT

from mi_observer.app.cohort.import_dialog import ImportDialog
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import Analysis, Turn
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.library.records import SessionDetails

NAMES = ["Ann Lee", "Bo Ekström", "Carmen Ruiz", "Dev Patel", "Efua Mensah", "Farid Haddad", "Grace O'Neil"]
NAMES += ["Hana Sato", "Ivan Petrov", "Jo Marsh", "王芳", "محمد علي"]
FIRST_DAY = date(2024, 1, 15)
_STYLES = ["{:%Y-%m-%d}", "{:%d %B %Y} session", "{:%d.%m.%Y}", "rec_{:%Y%m%d}", "{:%b %d, %Y} final", "{:%m-%d-%Y}"]
_IN_MITI = {"QUO": "Q", "QUC": "Q", "RES": "SR", "REC": "CR", "MIA": "AF", "MIN": "CONFRONT"}


def rows_of(number):
    """The made-up script, with a last line that makes it another session."""
    return [*SCRIPT, ("C", "FN", f"I have been thinking about it for {number + 2} weeks.")]


def write_transcript(path, number):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(f"{who}: {text}" for who, _, text in rows_of(number)), encoding="utf-8")
    return path


def write_codes(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("Speaker,Text,Code\n" + "\n".join(f'{who},"{text}",{code}' for who, code, text in rows), "utf-8")
    return path


def write_tree(folder, trainees=12):
    """Two transcripts for each. Returns whose each is, and of which day."""
    expected = []
    for number in range(2 * trainees):
        name, day = NAMES[number // 2], date(2024, 1 + number % 12, 13 + number % 15)
        write_transcript(folder / name / f"{_STYLES[number % len(_STYLES)].format(day)}.txt", number)
        expected.append((name, day))
    return sorted(expected)


def dropped(window, qtbot, folder):
    """The table that previews it, once every file has been read."""
    window.add_files([folder])
    (dialog,) = [each for each in window.findChildren(ImportDialog) if each.isVisible()]
    qtbot.waitUntil(lambda: "Reading" not in dialog.counts.text(), timeout=120_000)
    return dialog


def session_of(counts, *, sure=0.9, miti=False, rating=None, coder="made up 1"):
    """`counts` gives the therapist's codes. Each has a volley to itself."""
    codes = [code for code, count in counts.items() for _ in range(count)]
    random.Random(0).shuffle(codes)
    said = {code: text for _, code, text in SCRIPT}
    turns = [
        Turn(*turn)
        for place, code in enumerate(codes)
        for turn in (("T", said.get(code, "That matters to you.")), ("C", f"It has been so for {place + 2} weeks."))
    ]
    lines = []
    for line in utterances_from_turns(turns, {"T": "therapist", "C": "client"}, keep_rows=True):
        own = line.role == "therapist"
        code, others = codes[line.id // 2] if own else "FN", ROLE_CODES[line.role]
        odds = {each: sure if each == code else (1 - sure) / (len(others) - 1) for each in others}
        line = replace(line, code=code, probabilities=odds, substantive=True if code == "MIA" else None)
        if miti and own:
            line = replace(line, by_scheme={"miti": {_IN_MITI[code]: sure, "none": 1 - sure}})
        if rating and own:
            parts = "cultivating", "softening", "partnership", "empathy"
            line = replace(line, impressions=dict.fromkeys(parts, (rating, 0.3)))
        lines.append(line)
    return Analysis(tuple(lines), None, MODELS | {"coder": coder})


def skill(level, size=40):
    """Counts for a trainee from 0, who only asks closed questions and warns, to 1."""
    reflections, warnings = round(size * (0.12 + 0.66 * level)), round(5 * (1 - level) ** 2)
    deep, opened = round(reflections * (0.15 + 0.6 * level)), round((size - reflections) * (0.2 + 0.65 * level))
    counts = {"REC": deep, "RES": reflections - deep, "QUO": opened, "QUC": size - reflections - opened}
    return counts | {"MIA": 11 - warnings, "MIN": warnings}


def keep(library, name, week, analysis, **details):
    facts = new_facts(SessionDetails(f"C{week}", name, FIRST_DAY + timedelta(weeks=week), **details))
    return library.create(facts, lambda session: session.save_analysis(analysis))


def fill_cohort(library, **more):
    """Twelve trainees, who rise, fall and stay as they are."""
    paths = [(0.2, 0.9), (0.1, 0.1), (0.9, 0.15), (0.8, 0.95), (0.5, 0.6), (0.3, 0.45), (0.95, 0.9), (0.6, 0.5)]
    chance = random.Random(1)
    for place, name in enumerate(NAMES):
        (first, last), sessions = paths[place % len(paths)], 1 if place == 9 else 3 + place % 4
        for number in range(sessions):
            level = first + (last - first) * number / max(sessions - 1, 1) + chance.uniform(-0.05, 0.05)
            analysis = session_of(skill(level), rating=2 + 2.6 * level if more else None, **more)
            week = 2 if sessions == 1 else 12 - 2 * (sessions - 1 - number)
            keep(library, name, week, analysis, scheme="miti" if more else "misc")
