"""`gamec sensitivity`."""

from typing import Annotated

from typer import Option

from gamec.cli import terminal
from gamec.cli.findings import report
from gamec.cli.options import File, Listing, Output, Reading, Solving, one_state

At = Annotated[list[str] | None, Option(metavar="STATE", help='The value at this decision, as in "score=(1,0)".')]


def sensitivity(file: File, output: Output, solving: Solving, reading: Reading, at: At = None) -> None:
    """Show how the value moves with each rule's number and each param."""
    from gamec.analysis.slopes.sensitivity import sensitivity as analyse

    game = reading.load(file)
    with terminal.progress() as progress:
        finding = analyse(game, at=one_state(at), **vars(solving), progress=progress)
    report(finding, Listing(), output)
