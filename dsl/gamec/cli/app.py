"""The commands, and the start and end of a run."""

import os
import sys
from typing import Annotated

import typer

from gamec.cli import check, compile, solve, solvers, terminal
from gamec.cli.options import grouped
from gamec.diagnostics import Diagnostic, GameError, InternalError, usage_error
from gamec.version import __version__

app = typer.Typer(
    name="gamec",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        print(f"gamec {__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Write a game's rules; get its value and optimal strategies, with proof."""


app.command("compile-and-solve")(grouped(solve.solve))
app.command("solve", help="Short for compile-and-solve.")(grouped(solve.solve))
app.command("check")(grouped(check.check))
app.command("compile")(grouped(compile.compile))
app.command("solvers")(solvers.solvers)

# Typer exports only this subclass of the error that it raises for a wrong call.
_WrongCall: type = typer.BadParameter.__mro__[1]


def run() -> None:
    terminal.prepare()
    try:
        try:
            status = _status()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again on flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)


def _status() -> int:
    try:
        return int(app(standalone_mode=False) or 0)
    except GameError as failure:
        return _fail(failure)
    except (KeyboardInterrupt, typer.Abort):
        return terminal.INTERRUPTED
    except BrokenPipeError:
        raise
    except OSError as failure:
        return _fail(usage_error("cannot-write", f"Cannot write the output: {failure.strerror}."))
    except Exception as failure:
        if not isinstance(failure, _WrongCall):
            message = f"A fault in gamec: {type(failure).__name__}: {failure}"
            return _fail(InternalError([Diagnostic("internal", message, hint="Please report it, with the game.")]))
        if len(sys.argv) == 1:  # the message is the help
            print(failure.format_message(), file=sys.stderr)  # type: ignore[attr-defined]
            return terminal.WRONG_CALL
        return _fail(usage_error("bad-option", failure.format_message(), "See `gamec --help`."))  # type: ignore[attr-defined]


def _fail(failure: GameError) -> int:
    terminal.tell(failure.diagnostics, "error")
    if "--json" in sys.argv:
        terminal.write_json({"format": 1, "errors": [found.to_dict() for found in failure.diagnostics]})
    return terminal.exit_status(failure)
