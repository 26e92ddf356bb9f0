import subprocess
import sys

from mi_observer.observer_core.application.places import log_file

PROGRAM = """
import sys, threading
from mi_observer.app import cli
from mi_observer.app.commands import sessions

class Dies:
    def __del__(self):
        raise ValueError(sys.argv[0])

def fail():
    try:
        {}[sys.argv[0]]
    except KeyError as error:
        error.add_note(sys.argv[0])
        raise RuntimeError(sys.argv[0]) from error

def run(_flags):
    Dies()
    (thread := threading.Thread(target=fail, name=sys.argv[0])).start()
    thread.join()
    fail()

sessions.run, sys.argv = run, ["Bartholomew", "sessions"]
cli.main()
"""


def test_errors_that_nothing_catches_are_logged_and_told_without_their_words():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    log, told = log_file().read_text(), done.stderr.splitlines()
    assert done.returncode == 1 and len(told) == 2 and all("(RuntimeError)" in line for line in told)
    assert log.count("builtins.RuntimeError") == log.count("came from builtins.KeyError") == 2
    assert "builtins.ValueError" in log and "<string>:12 in fail" in log
    assert "Bartholomew" not in log + done.stderr
    assert sys.platform == "win32" or not log_file().stat().st_mode & 0o077
