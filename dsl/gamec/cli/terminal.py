"""Results to standard output or to a file; messages and progress to standard error."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import typer

from gamec.diagnostics import Diagnostic, GameError, InternalError, UsageError, usage_error
from gamec.report.messages import message_lines

WRONG_GAME, WRONG_CALL, APPROXIMATE, FAULT, INTERRUPTED = 1, 2, 3, 4, 130
_PATIENCE = 0.5  # seconds before a progress bar appears


def exit_status(failure: GameError) -> int:
    if isinstance(failure, UsageError):
        return WRONG_CALL
    return FAULT if isinstance(failure, InternalError) else WRONG_GAME


def prepare() -> None:
    """A terminal that is not UTF-8 gets an escape for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def write(lines: Iterable[str], out: Path | None = None) -> None:
    if out is not None and str(out) != "-":
        with whole_file(out) as file:
            file.writelines((line + "\n").encode() for line in lines)
        return
    try:
        sys.stdout.writelines(line + "\n" for line in lines)
        sys.stdout.flush()
    except OSError as failure:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again, flushing at exit
        if not isinstance(failure, BrokenPipeError):  # a reader such as `head` may leave when it has enough
            raise usage_error("cannot-write", f"Cannot write the output: {failure.strerror}.") from None


def write_json(report: Mapping[str, Any]) -> None:
    """Whatever a command writes begins with the format's number."""
    from gamec.report.json_view import FORMAT, json_lines

    write(json_lines({"format": FORMAT, **report}, ascii_only=sys.stdout.encoding.lower() != "utf-8"))


@contextmanager
def whole_file(out: Path) -> Iterator[IO[bytes]]:
    """The file appears, or replaces an older one, only once it is complete."""
    target = out.resolve()
    special = target.exists() and not target.is_file()  # such as /dev/null, which must not be replaced
    draft = out if special else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not special:
            draft.replace(target)
    except OSError as failure:
        raise usage_error("cannot-write", f"Cannot write {out}: {failure.strerror}.") from None
    finally:
        if not special and draft.exists():
            draft.unlink()


def tell(diagnostics: Iterable[Diagnostic], severity: str) -> None:
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    word = f"{severity}:"
    styled = typer.style(word, fg="red" if severity == "error" else "yellow", bold=True) if colour else word
    for found in diagnostics:
        print("\n".join(message_lines(found, severity)).replace(word, styled, 1), file=sys.stderr)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None] | None]:
    """A bar for each phase of long work, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    shown_from = time.monotonic() + _PATIENCE
    bars: list[Any] = []
    tasks: dict[str, Any] = {}

    def report(phase: str, done: int, total: int | None) -> None:
        if time.monotonic() < shown_from:
            return
        if not bars:
            bars.append(stack.enter_context(_bars()))
        if phase not in tasks:
            for earlier in bars[0].tasks:
                bars[0].update(earlier.id, total=earlier.total or earlier.completed)
            tasks[phase] = bars[0].add_task(phase.capitalize(), total=total)
        bars[0].update(tasks[phase], completed=done, total=total)

    with ExitStack() as stack:
        yield report


def _bars() -> Any:
    from rich import console, progress

    parts = "{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    return progress.Progress(*parts, console=console.Console(stderr=True), transient=True, redirect_stdout=False)
