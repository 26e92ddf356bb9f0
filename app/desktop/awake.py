"""Keep the computer from sleeping."""

import threading


class KeepAwake:
    """Until it is released. On a thread of its own, since a desktop can take seconds to answer."""

    def __init__(self) -> None:
        self.refused = False
        self._released = threading.Event()
        threading.Thread(target=self._hold, name="awake", daemon=True).start()

    def release(self) -> None:
        self._released.set()

    def _hold(self) -> None:
        from wakepy import keep

        # The screen stays on too: many laptops go to sleep when it turns off.
        with keep.presenting(on_fail="pass") as mode:
            self.refused = not mode.active
            self._released.wait()
