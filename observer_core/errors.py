"""The one kind of error that is meant for the user's eyes."""

import re
import sys
from collections.abc import Callable


class ObserverError(Exception):
    """Its message is one line that names the cause and says what to do. It never quotes a session's words."""

    def __str__(self) -> str:
        """A file's name may hold control codes, which must not steer a terminal."""
        return re.sub("[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff]", "?", super().__str__())


class Unexpected(ObserverError):
    """Stands for an error that is no fault of the user's, and whose own message may quote a session."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(
            f"Something unexpected went wrong ({type(error).__name__}). What was saved is safe. Try again; "
            "if it happens again, report it with the log that `observer doctor` names."
        )


def exit_status(command: Callable[[], int]) -> int:
    """Run a terminal command, so that what a user can put right ends in one line and not in a traceback."""
    try:
        return command()
    except ObserverError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        sys.stdout = None  # the reader has gone, and the flush at exit would fail too
    except OSError as error:
        print(
            ObserverError(f"{error.filename or 'A file'} could not be used: {error.strerror or error}."),
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        return 130
    return 1
