"""`gamec why`."""

from gamec.cli import terminal
from gamec.cli.findings import report
from gamec.cli.options import File, Listing, Output, Reading, Solving


def why(file: File, listing: Listing, output: Output, solving: Solving, reading: Reading) -> None:
    """Say why each unused move is unused, and what banned moves are worth."""
    from gamec.analysis.reasons.why import why as analyse

    game = reading.load(file)
    with terminal.progress() as progress:
        finding = analyse(game, **vars(solving), progress=progress)
    report(finding, listing, output)
