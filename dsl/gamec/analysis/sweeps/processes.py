"""A pool of local processes that is safe wherever a library may be called.

`multiprocessing` is not: it either forks, which can hang a program that has threads, or runs the caller's script again
in each worker. These workers are fresh interpreters that run this file alone.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class NoWorker(Exception):
    """No process could be started for the work, or it could not load the work."""


class Processes(Executor):
    """Each thread of a pool hands its calls to a process of its own, and starts another if that one dies."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._own = threading.local()
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        return self._threads.submit(self._call, (function, arguments, named))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the work in hand too."""
        with self._lock:
            self._closed = True
            for process in self._started:
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._started:
            with suppress(BrokenPipeError), process:  # leaving closes its pipes and waits for it
                pass

    def _call(self, call: object) -> Any:
        try:
            process = self._process()
            assert process.stdin and process.stdout
            process.stdin.write(pickle.dumps(call))
            process.stdin.flush()
            pickle.load(process.stdout)  # it has read the call
        except Exception as failure:
            self._own.process = None
            raise NoWorker from failure
        try:
            return pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError):
            self._own.process = None
            raise ChildProcessError(f"its process ended with status {process.wait()}") from None

    def _process(self) -> subprocess.Popen[bytes]:
        if not getattr(self._own, "process", None):
            # BLAS keeps its number of threads, which decides the last digits, but its idle threads sleep at once.
            environment = {"OPENBLAS_THREAD_TIMEOUT": "4", **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
            with self._lock:
                if self._closed or getattr(sys, "frozen", False):  # a bundled program would start itself again
                    raise NoWorker
                self._own.process = subprocess.Popen(
                    [sys.executable, "-P", __file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=environment,
                )
                self._started.append(self._own.process)
        process: subprocess.Popen[bytes] = self._own.process
        return process


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a solver's chatter cannot get among the results
    calls = os.fdopen(0, "rb")
    while calls.peek(1):
        function, arguments, named = pickle.load(calls)
        results.write(pickle.dumps(None))
        results.flush()
        results.write(pickle.dumps(function(*arguments, **named)))
        results.flush()


if __name__ == "__main__":
    _serve()
