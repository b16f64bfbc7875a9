"""The `gamec` command. Its modules import the library inside their functions, so that `--help` starts at once."""

import gc
import os


def main() -> None:
    # One BLAS thread starts faster, gives the same digits on every run, and does not crawl on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and almost no garbage. Looking for it, then and at exit, is a fifth of a short run.
    gc.set_threshold(200_000)
    from gamec.cli.app import run

    try:
        run()
    finally:
        gc.freeze()
