"""mistakes.txt holds bad programs, each with its full message."""

from pathlib import Path

import pytest

from gamec_grammar import ParseError, parse

CASES = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").strip().split("\n\n")


@pytest.mark.parametrize("case", CASES)
def test_message(case):
    program, expected = case.split("\n---\n")
    with pytest.raises(ParseError) as caught:
        parse(program)
    codes = " ".join(problem.code for problem in caught.value.problems)
    assert f"[{codes}] {caught.value}" == expected
