"""Write the form to a file, in the format that its extension names. It is not encrypted."""

from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.export import check_target
from mi_observer.observer_core.formats.miti_form.content import FormContent
from mi_observer.observer_core.writing import write

FORM_FORMATS = {".pdf": "MITI form, PDF", ".docx": "MITI form, Word"}


def save_form(path: Path, form: FormContent, *, overwrite: bool) -> None:
    if (suffix := path.suffix.lower()) not in FORM_FORMATS:
        raise ObserverError(f"Cannot tell the format of {path.name}. End its name in {' or '.join(FORM_FORMATS)}.")
    check_target(path, f"form{suffix}", overwrite=overwrite)
    if suffix == ".pdf":
        from mi_observer.observer_core.formats.miti_form.pdf import form_pdf as render
    else:
        from mi_observer.observer_core.formats.miti_form.word import form_docx as render
    write(path, render(form))
