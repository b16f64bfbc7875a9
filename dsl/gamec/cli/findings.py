"""What the commands that analyse a solution share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from gamec.cli import terminal
from gamec.cli.options import At, Output

if TYPE_CHECKING:
    from gamec.analysis.finding import Finding


@dataclass
class Choosing:
    """Which decisions to report."""

    at: At = None
    all: Annotated[bool, typer.Option("--all", help="List every decision, not just the first 20.")] = False


def report(finding: "Finding", choosing: Choosing, output: Output) -> None:
    from gamec.api.boundary import boundary
    from gamec.report.csv_view import csv_lines
    from gamec.report.layout import printable

    with boundary(finding._solution._game._source):
        selection = finding._select(", ".join(choosing.at or ()), choosing.all)
    if output.json:
        terminal.write_json(finding._json(selection))
    else:
        terminal.tell(selection.warnings, "warning")
        terminal.write(csv_lines(finding._rows(selection)) if output.csv else map(printable, finding._text(selection)))
    if finding.status != "optimal":
        raise typer.Exit(terminal.APPROXIMATE)
