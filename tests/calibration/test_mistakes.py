"""A slice of the survey in `mistakes.py`."""

import pytest

from tests.calibration.mistakes import MISTAKES, WAYS, make_mistake


@pytest.mark.slow
@pytest.mark.parametrize("make", MISTAKES)
def test_a_mistake_is_named_or_else_overcome(make):
    make_mistake(make, WAYS[MISTAKES.index(make) % len(WAYS)], seed=0)
