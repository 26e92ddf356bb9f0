"""Records and edits until it is killed. It stands apart from its test so that a new process can import it."""

import threading
from itertools import count
from multiprocessing import parent_process

import numpy as np
from library.made_up import PASSPHRASE, SECOND, details, tone

from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.library import Library

BLOCK = SECOND // 10


def spoken(seconds, start, round_number):
    """Every other round is a call."""
    sound = tone(seconds, start)
    return np.column_stack([sound, -sound]) if round_number % 2 else sound


def work(folder, edited_id, round_number, started, captured, confirmed):
    library = Library(folder)
    library.unlock(PASSPHRASE)
    editor, sound = Editor(library.open(edited_id), library.me), library.start_recording(details()).sound

    def edit():
        for number in count(1):
            editor.comment(number % 12, f"{round_number}.{number}")
            confirmed.value = number
            if number % 5 == 0:
                library.cards()

    threading.Thread(target=edit, daemon=True).start()
    started.value = 1
    while parent_process().is_alive():  # far faster than real time, so that most kills land in a write
        captured.value += BLOCK
        sound.append(spoken(0.1, sound.length, round_number))


def comment(folder, session_id, name, together):
    library = Library(folder)
    library.unlock(PASSPHRASE)
    editor = Editor(library.open(session_id), library.me)
    together.wait(60)
    for number in range(20):
        editor.comment(number % 12, f"{name}{number}")
        library.note("opened", session_id)
        with library.exclusively():
            library.configure(lock_minutes=library.settings.lock_minutes + 1)
        library.cards()
