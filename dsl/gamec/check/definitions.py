"""Constants, functions and tables. Each is checked when first needed, so they can come in any order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from gamec.check.building import Builder
from gamec.check.expressions import Expressions, Place
from gamec.check.findings import Findings, Reported
from gamec.check.given import given_value
from gamec.check.implied import as_pairs
from gamec.check.names import Names, TableNode
from gamec.check.rules import Rules, lookup_table
from gamec.limits import Limits, raise_hint
from gamec.program import Expr
from gamec.tables.grid import Grid
from gamec.values.kinds import Table, Value
from gamec_grammar import nodes
from gamec_grammar.nodes import Span

Result = TypeVar("Result")
POINTS = "points(…)"  # no user's name can be spelt so without quotes
PROGRAM = "the program"


class Definitions:
    def __init__(
        self,
        tree: nodes.File,
        names: Names,
        grids: Mapping[Span, Grid[Any]],
        params: Mapping[str, object],
        limits: Limits,
        findings: Findings,
    ) -> None:
        self._names, self._grids, self._params, self._findings = names, grids, params, findings
        self.expressions = Expressions(names, self, Builder(limits), findings)
        self.rules = Rules(tree, grids, self.expressions)
        self._done: dict[str, Any] = {}
        self._failed: set[str] = set()
        self._open = [PROGRAM]  # those being checked, each waiting for the next
        self._needs: dict[str, set[str]] = defaultdict(set)

    def value(self, name: nodes.Name) -> Value:
        return self._once(name.text, name.span, lambda: self._compute(self._names.definitions[name.text]))

    def function(self, name: nodes.Name) -> tuple[tuple[str, ...], Expr]:
        result: tuple[tuple[str, ...], Expr] = self.value(name)
        return result

    def points(self, span: Span) -> Table:
        if not self.rules.declarations:
            hint = "Add rules such as `R beats S`, or a `table:` with no name."
            raise self._findings.error("no-rules", "`points` reads the rules, and this game has none.", span, hint)
        written = self._once(POINTS, span, self.rules.points)
        return self._once("pairs of " + POINTS, span, lambda: as_pairs(written))

    def payoffs(self) -> Table | None:
        """The rules' table with its cells as written, whether anything reads it or not."""
        if self.rules.declarations:
            span = self.rules.declarations[0].span
            with self._unneeded(), self._findings.part(span):
                return self._once(POINTS, span, self.rules.points)
        return None

    @contextmanager
    def _unneeded(self) -> Iterator[None]:
        self._open.append("")
        yield
        self._open.pop()

    def used(self) -> set[str]:
        """What the program has needed so far, directly or through other definitions."""
        found: set[str] = set()
        waiting = [PROGRAM]
        while waiting:
            new = self._needs[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    def all_constants(self) -> dict[str, Value]:
        """Check every definition, whether it is used or not."""
        for definition in self._names.definitions.values():
            with self._unneeded(), self._findings.part(definition.span):
                assert definition.name
                self.value(definition.name)
        return {name: self._done[name] for name in self._done if self._names.role(name) == "constant"}

    def _once(self, name: str, span: Span, compute: Callable[[], Result]) -> Result:
        self._needs[self._open[-1]].add(name)
        if name in self._open:
            cycle = " needs ".join(f"`{each}`" for each in (*self._open[self._open.index(name) :], name))
            hint = "There is no recursion. Use a loop in the program, or `sum(… for i in 1..n)`."
            raise self._findings.error("recursion", f"A definition depends on itself: {cycle}.", span, hint)
        if name not in self._done and name not in self._failed:
            if len(self._open) > (limit := self.expressions.builder.limits.max_nesting) + 1:
                message = f"Definitions wait for later ones more than {limit} deep here."
                hint = f"Put each definition after those that it uses. {raise_hint('max_nesting')}"
                raise self._findings.error("too-deep", message, span, hint)
            self._open.append(name)
            with self._findings.part(span):
                self._done[name] = compute()
            self._open.pop()
        if name not in self._done:
            self._failed.add(name)
            raise Reported
        result: Result = self._done[name]
        return result

    def _compute(self, definition: nodes.Constant | nodes.Function | TableNode) -> Value:
        if isinstance(definition, nodes.Function):
            place = Place()
            for parameter in definition.parameters:
                if parameter.text in place.local:
                    self._findings.error("duplicate-name", f"`{parameter.text}` is named twice.", parameter.span)
                place = self.expressions.with_local(place, parameter)
            return tuple(each.text for each in definition.parameters), self.expressions.check(definition.body, place)
        if isinstance(definition, nodes.Constant):
            if definition.name.text not in self._params:
                return self.expressions.constant(definition.value)
            self.expressions.check(definition.value, Place())
            return given_value(definition.name.text, self._params[definition.name.text], self.expressions)
        assert definition.name
        if definition.span not in self._grids:
            raise Reported
        return lookup_table(definition.name.text, self._grids[definition.span], self.expressions)
