"""What the commands that analyse a solution share."""

from typing import TYPE_CHECKING

import typer

from gamec.cli import terminal
from gamec.cli.options import Listing, Output

if TYPE_CHECKING:
    from gamec.analysis.finding import Finding


def report(finding: "Finding", listing: Listing, output: Output) -> None:
    from gamec.api.boundary import boundary
    from gamec.report.csv_view import csv_lines
    from gamec.report.layout import printable

    with boundary(finding._solution._game._source):
        selection = finding._select(listing.state, listing.all)
    if output.json:
        terminal.write_json(finding._json(selection))
    else:
        terminal.tell(selection.warnings, "warning")
        terminal.write(csv_lines(finding._rows(selection)) if output.csv else map(printable, finding._text(selection)))
    if finding.status != "optimal":
        raise typer.Exit(terminal.APPROXIMATE)
