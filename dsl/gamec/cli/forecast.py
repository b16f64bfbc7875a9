"""`gamec forecast`."""

from gamec.cli import terminal
from gamec.cli.findings import report
from gamec.cli.options import File, Listing, Output, Reading, Solving


def forecast(file: File, listing: Listing, output: Output, solving: Solving, reading: Reading) -> None:
    """Show how play goes under the solution: wins, ties, losses, length, and how often each move is made."""
    from gamec.analysis.forecast import forecast as analyse

    game = reading.load(file)
    with terminal.progress() as progress:
        finding = analyse(game, **vars(solving), progress=progress)
    report(finding, listing, output)
