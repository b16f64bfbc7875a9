"""A Dask cluster as an executor."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from gamec.diagnostics import usage_error

CONNECT_SECONDS = 5


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """With the number of threads that its workers have just now."""
    try:
        import distributed
    except ImportError:
        raise usage_error("missing-extra", "--scheduler needs Dask.", 'pip install "gamec[dask]"') from None
    try:
        client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as failure:
        message = f"Cannot reach a Dask scheduler at `{address}`: {failure}"
        hint = "Give the address that `dask scheduler` prints, as in tcp://HOST:8786."
        raise usage_error("no-scheduler", message, hint) from None
    try:
        yield client.get_executor(pure=False), sum(client.nthreads().values())
    finally:
        client.close()
