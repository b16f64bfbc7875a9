"""The `gamec` command. Its modules import the library inside their functions, so that `--help` starts at once."""

import os


def main() -> None:
    # One BLAS thread starts faster, gives the same digits on every run, and does not crawl on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from gamec.cli.app import run

    run()
