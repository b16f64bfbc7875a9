"""messages.txt holds bad programs, each with all that its author is told.

A first line such as `# max_depth=50` sets limits, and one such as `# >>> game.solve(ban="P1: S")` is the call to make.
To write the file anew: python -m tests.language.test_messages
"""

import re
from pathlib import Path

import pytest

from tests.language.helpers import drawn

FILE = Path(__file__).with_name("messages.txt")
CASES = [case.partition("\n---\n")[::2] for case in FILE.read_text(encoding="utf-8").strip().split("\n\n")]


def told(program):
    call = program.partition("# >>> ")[2].split("\n")[0] or "game.solve()"
    return drawn(program, call, **{name: int(value) for name, value in re.findall(r"(max_\w+)=(\d+)", program)})


@pytest.mark.parametrize(("program", "expected"), CASES, ids=range(len(CASES)))
def test_message(program, expected):
    assert expected
    assert told(program) == expected


if __name__ == "__main__":
    FILE.write_text("\n".join(f"{program}\n---\n{told(program)}\n" for program, _ in CASES), encoding="utf-8")
