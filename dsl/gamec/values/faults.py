"""What goes wrong with a value. Whoever knows the place in the file, and the state of play, adds them."""

from __future__ import annotations

from gamec.diagnostics import Diagnostic
from gamec.limits import raise_hint
from gamec.values.kinds import Exact, Value, brief, describe, is_number
from gamec_grammar.nodes import Span


class Fault(Exception):
    def __init__(self, code: str, message: str, hint: str | None = None, span: Span | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.hint, self.span = code, message, hint, span
        self.called_from: Span | None = None  # the outermost call, for a fault within a function

    def diagnostic(self, *details: str) -> Diagnostic:
        if self.called_from and self.span and self.called_from.line != self.span.line:
            details = (f"Called from line {self.called_from.line}.", *details)
        return Diagnostic(self.code, "\n".join((self.message, *details)), self.span, self.hint)


class LimitFault(Fault):
    def __init__(self, code: str, message: str, limit: str, span: Span | None = None) -> None:
        super().__init__(code, message, raise_hint(limit), span)


def float_fault(use: str) -> Fault:
    return Fault(
        "float-misuse",
        f"A rounded number is used {use}, so the game would depend on rounding.",
        "sqrt, exp, log, fractional powers and binomial_* may go only into a payment, weight, chance or discount. "
        "Rewrite it exactly, such as x^2 < y for x < sqrt(y).",
    )


def number(value: Value, use: str) -> Value:
    if not is_number(value):
        raise Fault("wrong-kind", f"{use} needs a number, not {describe(value)}.")
    return value


def exact(value: Value, use: str) -> Exact:
    if isinstance(number(value, use), float):
        raise float_fault(f"in {use[0].lower()}{use[1:]}")
    result: Exact = value
    return result


def whole(value: Value, use: str, least: int | None = None) -> int:
    if exact(value, use).denominator != 1 or (least is not None and value < least):
        wanted = "a whole number" if least is None else f"a whole number of at least {least}"
        raise Fault("bad-argument", f"{use} needs {wanted}, not {brief(value)}.")
    return int(value)
