import csv

import pytest

from tests.support import EXAMPLES, gamec

FORMULAS = '"=1+1" beats "@x" for 2\n"+y" beats "=1+1"\n"@x" beats "+y"\n"=1+1" beats "-z", "-w"\n"@x" beats "-z"'
COMMANDS = [
    ("respond", "--against", 'P2: "=1+1"=1'),
    ("why",),
    ("why", "--ban", 'P1: "@x"'),
    ("sensitivity",),
    ("forecast",),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_view_works_and_names_stay_text(command):
    text, data, sheet = (gamec(*command, "-", *view, stdin=FORMULAS) for view in ((), ("--json",), ("--csv",)))
    assert (text.status, data.status, sheet.status) == (0, 0, 0)
    assert "Value for P1" in text.out
    assert data.json["format"] == 1
    rows = list(csv.reader(sheet.out.splitlines()))
    assert len(rows) > 1 and len(set(map(len, rows))) == 1
    names = [cell for row in rows for cell in row if any(name in cell for name in ("1+1", "@x", "+y", "-z"))]
    assert names and all(cell.startswith(("'", "the mix")) for cell in names)


@pytest.mark.parametrize("command", [("respond", "--against", "P2: R=1, S=1"), ("forecast",)])
def test_the_listing_options_choose_the_decisions(command):
    def listed(*options):
        report = gamec(*command, EXAMPLES / "glico_stairs.game", "--set", "stairs=12", "--json", *options).json
        return len(report["decisions"]), report["truncated"], report["decision_count"]

    count = listed()[2]
    assert listed() == (20, True, count)
    assert listed("--all") == (count, False, count)
    assert listed("--at", "score=(4,0)") == (1, False, count)


@pytest.mark.parametrize("command", [("respond", "--against", "P2: R=1"), ("why",), ("sensitivity",), ("forecast",)])
def test_a_time_limit_never_passes_for_an_answer(command):
    run = gamec(*command, EXAMPLES / "glico_stairs.game", "--time-limit", "0")
    assert run.status == 1
    assert "Time ran out" in run.err
