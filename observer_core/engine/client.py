"""The window's side of the engine: start it, feed it jobs, and restart it if it dies. No model library is imported."""

import multiprocessing
import threading
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from mi_observer.observer_core.downloads.store import forbid_downloads
from mi_observer.observer_core.engine.jobs import Job
from mi_observer.observer_core.engine.messages import Failed, Forget, Loading, NoModels, Ready, Request, Status, Update
from mi_observer.observer_core.log import note_failure, note_trace
from mi_observer.observer_core.models.options import ModelOptions

_MOST_DEATHS = 3
_IDLE_SECONDS = 0.05
_STOPS_THE_ENGINE = "This stopped the engine three times, so it was set aside. Close other programs and retry."


def _serve(pipe: Connection, options: ModelOptions) -> None:
    forbid_downloads()
    import_module("mi_observer.observer_core.engine.process").serve(pipe, options)


class Engine:
    """`on_status` is called on the engine's thread. Jobs may be submitted at any time, and wait until it is ready."""

    def __init__(self, options: ModelOptions, on_status: Callable[[Status], None]) -> None:
        self.process: BaseProcess | None = None
        self._options, self._on_status = options, on_status
        self._jobs: list[Job] = []
        self._in_hand: Job | None = None
        self._idle_deaths = 0  # since it last answered a job
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Also the way to try again after a failure."""
        if self._thread is None or not self._thread.is_alive():
            self._thread = threading.Thread(target=self._supervise, name="engine", daemon=True)
            self._thread.start()

    @property
    def idle(self) -> bool:
        return not self._jobs

    def restart(self) -> None:
        """To take up new models. Its jobs begin again."""
        self.close()
        self._start_jobs_again()
        self._closing.clear()
        self.start()

    def submit(self, job: Job) -> None:
        self._jobs.append(job)

    def close(self) -> None:
        self._closing.set()
        while self._thread and self._thread.is_alive():
            if self.process:
                self.process.kill()
            self._thread.join(timeout=0.1)

    def _supervise(self) -> None:
        """A death is laid to the job in hand, if there is one, and such a job fails alone at its third."""
        options, doing, self._idle_deaths = self._options, "Starting the engine", 0
        while self._idle_deaths < _MOST_DEATHS:
            self._on_status(Loading(doing))
            self._in_hand = None
            try:
                self._run(options)
                return
            except (EOFError, OSError):
                if self._closing.is_set():
                    return
                note_trace("The engine's process ended", f"exit code {self.process and self.process.exitcode}")
            options, doing = self._after_death(options), "Restarting the engine; nothing is lost"
        self._on_status(Failed("The engine keeps stopping. Recording is not affected. Close other programs and retry."))

    def _after_death(self, options: ModelOptions) -> ModelOptions:
        """The options for the next start."""
        if suspect := self._in_hand:
            deaths = suspect.deaths = suspect.deaths + 1
        else:
            deaths = self._idle_deaths = self._idle_deaths + 1
        if suspect and deaths >= _MOST_DEATHS:
            self._fail(suspect, Failed(_STOPS_THE_ENGINE))
            options = self._options  # the device was not to blame
        elif deaths > 1 and options.device == "auto":  # a GPU driver is the usual culprit
            options = replace(options, device="cpu")
        self._start_jobs_again()
        return options

    def _start_jobs_again(self) -> None:
        for job in list(self._jobs):
            if not job.released:
                job.start_again()

    def _run(self, options: ModelOptions) -> None:
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end, options), name="observer-engine", daemon=True)
        process.start()
        self.process = process
        far_end.close()
        try:
            while isinstance(status := pipe.recv(), Loading):
                self._on_status(status)
            if isinstance(status, Failed):
                status.log()
            self._on_status(status)
            serves = isinstance(status, Ready) or (isinstance(status, NoModels) and status.has_coder)
            while serves and not self._closing.is_set():
                if not self._work(pipe, status) and pipe.poll(_IDLE_SECONDS):
                    pipe.recv()  # an idle engine says nothing, so this raises for its death
        finally:
            process.kill()
            process.join()
            pipe.close()

    def _work(self, pipe: Connection, ready: Ready | NoModels) -> bool:
        """Make one request for the most urgent job that has any."""
        held = any(job.holds_the_engine for job in self._jobs)
        for job in sorted(self._jobs, key=lambda job: not job.live):
            if job.released:
                self._jobs.remove(job)
                pipe.send(Forget(job.number))
                pipe.recv()
                return True
            if (held and job.is_long and not job.live) or (job.needs_all_models and isinstance(ready, NoModels)):
                continue
            if self._advance(job, pipe, ready):
                return True
        return False

    def _advance(self, job: Job, pipe: Connection, ready: Ready | NoModels) -> bool:
        """Whether the job had a request."""
        try:
            if not (request := job.next_request()):
                return False
        except Exception as error:  # from its recording
            self._fail(job, Failed.of(error))
            return True
        self._in_hand = job
        answer = self._ask(pipe, request, ready)
        self._in_hand, self._idle_deaths = None, 0
        try:
            if isinstance(answer, Failed):
                self._fail(job, answer)
            elif not job.released:
                job.answered(request, answer)
        except Exception as error:  # from its listener
            self._fail(job, Failed.of(error))
        return True

    def _fail(self, job: Job, failure: Failed) -> None:
        failure.log()
        job.release()
        try:
            job.listener(failure)
        except Exception as error:
            note_failure("A job could not be told that it failed", error)

    def _ask(self, pipe: Connection, request: Request, ready: Ready | NoModels) -> Update | Failed:
        pipe.send(request)
        loaded = False
        while isinstance(answer := pipe.recv(), Loading):  # a larger model, for the first file
            self._on_status(answer)
            loaded = True
        if loaded:
            self._on_status(ready)
        assert isinstance(answer, Update | Failed)
        return answer
