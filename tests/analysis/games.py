from functools import cache

import pytest
from hypothesis import strategies as st

import gamec
from gamec.diagnostics import InternalError
from tests import support

example = cache(support.example)


def refusal(function, *arguments, **options):
    with pytest.raises(gamec.GameError) as failure:
        function(*arguments, **options)
    assert not isinstance(failure.value, InternalError)
    return str(failure.value)


def tables(most=4, largest=3):
    """Few different cells, so that ties are common."""

    def of_width(width):
        return st.lists(
            st.lists(st.integers(-largest, largest), min_size=width, max_size=width), min_size=2, max_size=most
        )

    return st.integers(2, most).flatmap(of_width)


def exact_value(table):
    return gamec.from_matrix(table).solve("native").exact_value
