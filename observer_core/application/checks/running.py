"""Every check, in order. They run in a process of their own, since a faulty driver ends the process that touches it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mi_observer.observer_core.application.checks import computer, models
from mi_observer.observer_core.application.checks.finding import Finding, Remarks, Verdict
from mi_observer.observer_core.application.separate_process import Reporter
from mi_observer.observer_core.downloads.errors import NotDownloaded
from mi_observer.observer_core.downloads.store import HOW_TO_GET, forbid_downloads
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


def checks_for(options: ModelOptions, *, recording: bool = False) -> dict[str, Callable[[], Remarks]]:
    return {
        "Program": computer.program,
        "Runtime": computer.runtime,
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


def findings_of(subject: str, check: Callable[[], Remarks]) -> list[Finding]:
    said: list[tuple[Verdict, str]] = []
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
    return [Finding(verdict, subject, text.replace(str(home), "~") if home.name else text) for verdict, text in said]


def _left_alone() -> Remarks:
    yield "note", "Not checked, because a session is being recorded."


def crash_in(subject: str) -> Finding:
    fix = "Update this computer's graphics and sound drivers, or install MI Observer again."
    return Finding("problem", subject, f"The check crashed, so the later ones were not made. {fix}")
