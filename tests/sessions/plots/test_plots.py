from dataclasses import astuple, replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Session, compare, run
from sessions.analysis.pooling import named
from sessions.analysis.scope import AnalysisScope
from sessions.plots import PLOTS
from sessions.plots.image.render import as_image
from sessions.plots.model import Chart, Scale, Series
from sessions.plots.text.render import as_text
from tests.helpers import small
from tests.sessions.made_up import session_with

STAGED, MEMBER = "a_b & 5%", "s[tournament={},population={}]".format
NAMES = ["$x$", "[/b]", "=1+1", STAGED, "_u"]


@pytest.fixture(scope="module")
def session():
    session = Session.in_memory()
    session.add(
        [
            small("$x$"),
            small("[/b]", problem="even-6-parity"),
            small("=1+1", problem="keijzer-6", functions=["exp", "log"], population=1, runs=4),
            small(STAGED, stages=[{"cases": 2, "generations": 1}, {"cases": 6, "generations": 5}]),
            small("_u", generations=0, runs=1),
            *(
                small(MEMBER(t, m), tournament=t, population=m, baseline="$x$")
                for t in (2, 4, 7)
                for m in (50, 200)
            ),
        ]
    )
    run(session)
    return session


def plot(session, kind, *names):
    return PLOTS[kind](AnalysisScope(session, named(session.experiments, names), Analysis()))


def every_plot(session):
    for name in NAMES:
        yield from (plot(session, kind, name) for kind in ("performance", "fitness", "run"))
    yield from (plot(session, kind, *NAMES) for kind in ("success", "size", "forest"))
    yield from (plot(session, kind, "s") for kind in ("sweep", "heat-map"))
    yield plot(session, "hand-overs", STAGED)


def test_performance_curves_are_labelled_as_in_the_thesis():
    chart = plot(session_with(("a", 491, 500, {"population": 500})), "performance", "a")
    assert chart.remark.startswith("M = 500, N = 500, E = 3,440 (")
    assert chart.remark.endswith("j = 5, P(j) = 98.2%, R = 1.15")
    shares, to_process = chart.series
    assert shares.y == [0] * 5 + [0.982] * 6
    assert to_process.y[5] == min(to_process.y) == pytest.approx(3000 * 1.14631)


def test_curves_show_what_the_histories_hold(session):
    histories = list(session.histories(session.experiments[STAGED]))
    sizes = [history["mean_size"][min(4, len(history) - 1)] for history in histories]
    assert plot(session, "size", STAGED).series[0].y[4] == pytest.approx(np.mean(sizes))
    second = plot(session, "hand-overs", STAGED).series[1]
    starts = [int((history["stage"] < 2).sum()) for history in histories]
    assert dict(zip(second.x, second.y, strict=True)) == {n: starts.count(n) for n in starts}


def test_curves_read_in_parts_are_those_read_at_once():
    def means(most_new):
        session = Session.in_memory()
        session.add([small()])
        run(session)
        while (curves := session.curves(session.experiments["small"], most_new)).runs < 40:
            pass
        return curves.goal.at(7)

    for in_parts, at_once in zip(means(7).values(), means(None).values(), strict=True):
        assert astuple(in_parts) == pytest.approx(astuple(at_once), rel=1e-12)


def test_a_sweep_has_each_member_in_its_place(session):
    expected = compare(session, "$x$", MEMBER(4, 200)).wanted_interval
    assert plot(session, "heat-map", "s").cells["200", "4"].interval == expected
    series = plot(session, "sweep", "s").series[1]
    assert (series.label, series.x, series.y[1]) == ("population 200", [2, 4, 7], expected.estimate)


def test_a_plot_with_nothing_to_show_says_why(session):
    with pytest.raises(InputError, match="it has no stages"):
        plot(session, "hand-overs", "$x$")


def test_a_point_is_drawn_where_the_axes_say():
    point = Series("", [30], [2.0], ([1.0], [4.0]), "points")
    chart = Chart("", "", Scale("x", 0, 40), Scale("y", 0, 5), [point])
    *rows, labels = (line.plain for line in as_text(chart, 60, 14))
    [row] = [each for each in rows if "●" in each]
    assert (row[:2], row.index("●")) == ("2┤", labels.index("30"))


@settings(max_examples=12)
@given(st.integers(1, 220), st.integers(1, 60))
def test_charts_fit_any_room(session, width, height):
    for each in every_plot(session):
        lines = as_text(each, width, height)
        if isinstance(each, Chart) and width >= 60 and height >= 12:
            assert len(lines) == height
            assert max(line.cell_len for line in lines) <= width


def test_every_plot_makes_a_figure_whose_names_are_text(session):
    texts = set()
    for each in every_plot(session):
        texts |= set(ElementTree.fromstring(as_image(each, "svg")).itertext())
    assert texts >= set(NAMES)
    assert as_image(each, "pdf").startswith(b"%PDF")
    assert as_image(each, "png").startswith(b"\x89PNG")


def test_a_letter_that_no_font_has_is_named(session):
    with pytest.raises(InputError, match='no installed font has "\U000e0fff"'):
        as_image(replace(plot(session, "size", "$x$"), title="\U000e0fff"), "pdf")
