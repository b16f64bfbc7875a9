"""`gamec respond`."""

from typing import Annotated

from typer import Option

from gamec.cli import terminal
from gamec.cli.findings import report
from gamec.cli.options import File, Listing, Output, Reading, Solving

Against = Annotated[
    list[str],
    Option(metavar="STRATEGY", help='"P2: R=0.2, P=0.2, S=0.6" (or counts), once for each opponent; or a JSON report.'),
]


def respond(file: File, against: Against, listing: Listing, output: Output, solving: Solving, reading: Reading) -> None:
    """Find the best reply to a fixed opponent, what it gains and what it risks."""
    from gamec.analysis.respond import respond as analyse

    game = reading.load(file)
    with terminal.progress() as progress:
        finding = analyse(game, against, **vars(solving), progress=progress)
    report(finding, listing, output)
