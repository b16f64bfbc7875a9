"""The file that `gamec sweep --plot` writes."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gamec.cli import terminal
from gamec.diagnostics import Diagnostic, usage_error

if TYPE_CHECKING:
    from gamec.analysis.sweeps.results import Sweep
    from gamec.api.game import Game

# For each kind of picture, what keeps the time of day out of it.
_PICTURES: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def _kind(plot: Path) -> str:
    return plot.suffix.lower().lstrip(".")


def check_plot(plot: Path, game: Game, swept: dict[str, str]) -> None:
    """Refuse a picture that cannot be drawn before the sweep, which may take long."""
    from gamec.analysis.sweeps.grid import Grid
    from gamec.api.boundary import boundary
    from gamec.report.sweep_plot import check_drawable

    if _kind(plot) not in _PICTURES:
        raise usage_error("cannot-plot", f"Cannot draw {plot}: its name must end in .png, .svg or .pdf.")
    if not plot.parent.is_dir():
        raise usage_error("cannot-write", f"Cannot write {plot}: there is no folder {plot.parent}.")
    with boundary(game._source):
        check_drawable(len(Grid(swept, game._program, game._source.limits).varying))


def save_plot(result: Sweep, plot: Path) -> None:
    from matplotlib import rc_context

    figure, kind = result.plot(), _kind(plot)
    # Without a salt, the ids in an SVG file differ from run to run.
    with warnings.catch_warnings(record=True) as caught, rc_context({"svg.hashsalt": "gamec"}):
        warnings.simplefilter("always")
        with terminal.whole_file(plot) as file:
            figure.savefig(file, format=kind, metadata=_PICTURES[kind])
    if any("Glyph" in str(each.message) for each in caught):
        hint = "Name a font that has them as `font.family` in a matplotlibrc file."
        terminal.tell([Diagnostic("missing-glyphs", "The plot's font lacks some characters.", hint=hint)], "warning")
