import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamec.report import numbers


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (0.5 - 1e-15, 0.5 + 1e-15, "0.5"),
        (-1e-15, 1e-15, "0"),
        (0.7266988257581, 0.7266988257583, "0.7267 (0.726698825758)"),
        (0.72669881, 0.72669884, "0.7267 (0.7266988)"),
        (0.9999996, 1.0, "1 (1.000000)"),
        (0.61, 0.64, "from 0.60999 to 0.64001"),
        (1.23456789012e-10, 1.23456789013e-10, "1.23e-10 (1.2345678901e-10)"),
        (-math.inf, 3.0, "from -Infinity to 3"),
    ],
)
def test_no_digit_is_shown_that_the_bounds_do_not_support(low, high, text):
    assert numbers.bounded((low, high), None) == text


@settings(derandomize=True, max_examples=300)
@given(st.floats(-1e18, 1e18), st.floats(0, 1e6))
def test_an_interval_is_rounded_outwards(low, gap):
    _, least, _, most = numbers.interval(low, low + gap).split()
    assert Fraction(least) <= low <= low + gap <= Fraction(most)


def test_a_small_chance_is_not_rounded_away():
    assert (numbers.probability(2.5e-30), numbers.percent(2.5e-30)) == ("2.5e-30", "<0.01%")
    assert numbers.probability(1.0, rest=2.5e-30) == "1 - 2.5e-30"
    assert (numbers.probability(1.0), numbers.percent(0.0)) == ("1", "0.00%")
