"""Where the program keeps what is not in the library."""

from pathlib import Path

from mi_observer.observer_core.library.vault import library_folder


def log_file() -> Path:
    return library_folder().with_name("observer.log")
