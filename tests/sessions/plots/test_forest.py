from math import inf

import pytest

from gpengine.stats import Interval
from sessions.plots.forest_axis import Axis

AXIS = Axis(width=21, reach=4)


@pytest.mark.parametrize(
    ("interval", "row"),
    [
        (Interval(2, 1.4, 4), "          │ ──●────  "),
        (Interval(0.7, 0.5, 2), "      ──●─┼────      "),
        (Interval(2, 1.02, 40), "          ├───●─────▸"),
        (Interval(None, 0, 0.5), "◂──────   │          "),
        (Interval(None, 0, inf), "          │          "),
    ],
)
def test_an_interval_is_drawn_on_a_log_scale(interval, row):
    assert AXIS.labels() == " 0.25     1       4  "
    assert AXIS.draw(interval) == row


def test_one_wild_interval_does_not_set_the_scale():
    assert Axis.around([Interval(1, 0.6, 1.8)] * 4 + [Interval(9, 0.01, 900)], 21).reach == 2
