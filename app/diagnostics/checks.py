"""Every check, in order. They run as an errand, since a faulty driver ends the process that touches it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mi_observer.app.diagnostics import computer, models
from mi_observer.app.diagnostics.finding import Finding, Said, State
from mi_observer.observer_core.downloads.store import HOW_TO_GET, NotDownloaded, forbid_downloads
from mi_observer.observer_core.engine.separate_process import Reporter
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.gpu import first_line
from mi_observer.observer_core.models.options import ModelOptions


def run_checks(options: ModelOptions, recording: bool, report: Reporter) -> None:
    """Reports each subject as it is begun, and then its findings."""
    forbid_downloads()
    for subject, check in checks_for(options, recording=recording).items():
        report(subject)
        for finding in findings_of(subject, check):
            report(finding)


def checks_for(options: ModelOptions, *, recording: bool = False) -> dict[str, Callable[[], Said]]:
    return {
        "Program": computer.program,
        "Window": computer.window,
        "Microphone": _left_alone if recording else computer.microphone,
        "Calls": computer.calls,
        "Library": computer.library,
        "Privacy": computer.privacy,
        "Network": computer.network,
        "Models": partial(models.files, options),
        "PyTorch": models.pytorch,
        "GPU": partial(models.graphics, options),
        "Speech": partial(models.speech, options),
        "Voices": models.voices,
        "Coder": partial(models.coder, options),
    }


def findings_of(subject: str, check: Callable[[], Said]) -> list[Finding]:
    said: list[tuple[State, str]] = []
    try:
        said += check()
    except NotDownloaded:
        said.append(("note", "Not tried, because its model is not here yet."))
    except ObserverError as error:
        said.append(("problem", str(error)))
    except Exception as error:  # whatever a library raises is the finding
        fix = f"To repair the models, {HOW_TO_GET}. If that does not help, install MI Observer again."
        said.append(("problem", f"It fails ({type(error).__name__}: {first_line(error)}). {fix}"))
    home = Path.home()  # it holds the user's name
    return [Finding(state, subject, text.replace(str(home), "~") if home.name else text) for state, text in said]


def _left_alone() -> Said:
    yield "note", "Not checked, because a session is being recorded."


def crash_in(subject: str) -> Finding:
    fix = "Update this computer's graphics and sound drivers, or install MI Observer again."
    return Finding("problem", subject, f"The check crashed, so the later ones were not made. {fix}")
