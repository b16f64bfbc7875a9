"""Gather errors and warnings, so that a user sees all of them at once."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from gamec.diagnostics import Diagnostic, GameError, UsageError
from gamec.values.faults import Fault
from gamec.values.work import TooMuchWork
from gamec_grammar.nodes import Span

MOST_ERRORS = 50


class Reported(Exception):
    """Gives up on a part of the game whose error has been recorded already."""


class Findings:
    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.notes: list[str] = []
        self._stopped = False

    def error(self, code: str, message: str, span: Span | None, hint: str | None = None) -> Reported:
        """Record an error. Raise the result to give up on the part at hand."""
        self._record(Diagnostic(code, message, span, hint))
        return Reported()

    def warn(self, code: str, message: str, span: Span | None, hint: str | None = None) -> None:
        self.warnings.append(Diagnostic(code, message, span, hint))

    @contextmanager
    def part(self, span: Span | None) -> Iterator[None]:
        """An error in this part of the game does not stop the others from being checked."""
        try:
            yield
        except Reported:
            pass
        except Fault as fault:
            fault.span = fault.span or span
            self._record(fault.diagnostic())
            if isinstance(fault, TooMuchWork):  # nothing more can be computed
                self._stopped = True
                self.stop_if_wrong()
        except GameError as failure:
            if isinstance(failure, UsageError) or self._stopped:
                raise
            self.errors += failure.diagnostics

    def _record(self, diagnostic: Diagnostic) -> None:
        if diagnostic not in self.errors:
            self.errors.append(diagnostic)
        if len(self.errors) >= MOST_ERRORS:
            self._stopped = True
            self.stop_if_wrong()

    def stop_if_wrong(self) -> None:
        if self.errors:
            raise GameError(in_file_order(self.errors))


def in_file_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(dict.fromkeys(diagnostics), key=lambda found: (found.line or 0, found.column or 0))
