"""Put checked expressions together: fold what is constant, and keep the rest within the limits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from gamec import program
from gamec.evaluate.evaluator import Evaluator
from gamec.limits import Limits
from gamec.program import Expr, Known
from gamec.stack import LEVELS_PER_STACK
from gamec.values.faults import Fault, LimitFault
from gamec.values.kinds import Value
from gamec.values.work import TooMuchWork
from gamec_grammar.nodes import Span

Built = TypeVar("Built", bound=Expr)


def known(span: Span, value: Value) -> Known:
    return Known(span, frozenset(), value)


class Builder:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.evaluator = Evaluator(limits)
        # With every call written out. A few short functions that each call the last twice can make `steps` vast.
        self._steps: dict[Expr, int] = {}
        self._depth: dict[Expr, int] = {}
        self._calls: dict[Expr, int] = {}  # the longest chain of functions that each call the next
        self._unfolded: set[Expr] = set()  # what holds an error, so that it need not be computed again

    def measured(self, expr: Built, parts: Sequence[Expr]) -> Built:
        self._steps[expr] = 1 + sum(self._steps.get(part, 1) for part in parts)
        self._depth[expr] = 1 + max((self._depth.get(part, 0) for part in parts), default=0)
        calls = [self._calls.get(part, 0) for part in parts]
        self._calls[expr] = max(calls[0] + 1, *calls) if isinstance(expr, program.Call) else max(calls, default=0)
        if self._calls[expr] > self.limits.max_nesting:
            message = f"Functions call one another more than {self.limits.max_nesting} deep here."
            raise LimitFault("too-deep", message, "max_nesting", expr.span)
        if self._steps[expr] > self.limits.max_items:
            message = f"With its calls written out, this takes more than {self.limits.max_items:,} steps."
            raise LimitFault("too-much-work", message, "max_items", expr.span)
        return expr

    def finish(self, expr: Expr, parts: Sequence[Expr]) -> Expr:
        self.measured(expr, parts)
        lazy = isinstance(expr, program.Logic | program.Conditional)
        if not expr.reads:
            # An error is left for when play reaches it: `1 / n if n > 0 else 0` is fine for n = 0.
            try:
                if lazy or self._unfolded.isdisjoint(parts):
                    return known(expr.span, self.evaluator.constant(expr))
            except TooMuchWork:
                raise
            except Fault:
                pass
            self._unfolded.add(expr)
        if self._depth[expr] < LEVELS_PER_STACK:
            return expr
        deep = program.Deep(expr.span, expr.reads, expr)
        self._steps[deep], self._calls[deep] = self._steps[expr], self._calls[expr]
        if expr in self._unfolded:
            self._unfolded.add(deep)
        return deep

    def build(self, kind: type[Expr], span: Span, parts: Sequence[Expr], *fields: Any) -> Expr:
        return self.finish(kind(span, program.reads_of(parts), *fields), parts)

    def operation(self, span: Span, name: str, arguments: Sequence[Expr]) -> Expr:
        return self.build(program.Operation, span, arguments, name, tuple(arguments))

    def all_of(self, span: Span, conditions: Sequence[Expr]) -> Expr:
        if len(conditions) == 1:
            return conditions[0]
        return self.build(program.Logic, span, conditions, "and", tuple(conditions))

    def items(self, span: Span, parts: Sequence[Expr], lone: bool) -> program.Items:
        return self.measured(program.Items(span, program.reads_of(parts), tuple(parts), lone), parts)
