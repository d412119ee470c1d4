"""The Live view's table of median errors, R² and size, for when success says little."""

from math import inf

from rich.text import Text

from gpengine.stats import Analysis, Interval
from sessions.analysis.grid import short_labels
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import ABSENT, level, point, span
from sessions.formats.text_fitting import on_two_lines
from sessions.reports.errors import RUN_MEASURES, linear_medians, measures_to_show, median_of
from sessions.reports.summary import report_document
from sessions.wording.sentences import describe_effort
from tui.views.page import Column, Page, Row, ViewState, lines, stacked

FIGURE_WIDTH, SIZE_WIDTH, RUNS_WIDTH = 13, 8, 7
MIN_NAME_WIDTH = 17
# Where they do not all fit, these go first.
LEAST_NEEDED = ("train_rmse", "error", "test_rmse", "train_r2")


def errors_page(state: ViewState) -> Page:
    options, analysis = state.options, state.options.analysis
    experiments = list(state.shown.values())
    keys, labels = measures_to_show(experiments), short_labels(experiments)
    widths = {key: SIZE_WIDTH if key == "size" else FIGURE_WIDTH for key in keys}

    def name_room() -> int:
        return options.width - RUNS_WIDTH - 1 - sum(width + 1 for width in widths.values())

    for key in LEAST_NEEDED:
        if name_room() < MIN_NAME_WIDTH:
            widths.pop(key, None)
    name_width = max(name_room(), MIN_NAME_WIDTH)
    if options.live_order:
        experiments.sort(key=lambda stored: _typical_error(stored, analysis))

    def cells(index: int) -> list[Text]:
        stored = experiments[index]
        planned = "" if stored.finished else f"of {stored.settings.runs}"
        return [
            Text(on_two_lines(labels[stored.name], name_width), "bold"),
            stacked(str(len(stored.runs)), planned),
            *(_figure(key, median_of(stored, key, analysis)) for key in widths),
        ]

    order = "; by error" if options.live_order else ""
    return Page(
        caption=Text(
            f"Medians over runs; {level(analysis.confidence)} intervals{order}; m shows success"
        ),
        columns=[
            Column("Experiment", name_width),
            Column("Runs", RUNS_WIDTH, right=True),
            *(
                Column(RUN_MEASURES[key].heading, width, right=True)
                for key, width in widths.items()
            ),
        ],
        rows=len(experiments),
        selected_index=experiments.index(state.selected),
        row_at=lambda index: Row((experiments[index].name,)),
        cells=cells,
        row_height=2,
        detail=_detail(state.selected, analysis),
        document=lambda: report_document({it.name: it for it in experiments}, analysis),
    )


def _typical_error(stored: StoredExperiment, analysis: Analysis) -> tuple[str, float]:
    """Errors on different problems do not compare, so each problem's stay together."""
    error = median_of(stored, "test_error" if stored.has_test_set else "error", analysis).estimate
    return stored.goal, inf if error is None else error


def _figure(key: str, interval: Interval) -> Text:
    if interval.estimate is None:
        return stacked(ABSENT)
    form, has_limits = RUN_MEASURES[key].form, interval.high < inf
    return stacked(point(interval, form), span(interval, form) if has_limits else "")


def _detail(stored: StoredExperiment, analysis: Analysis) -> Text:
    linear = [
        f"{RUN_MEASURES[key].heading} {point(interval, RUN_MEASURES[key].form)}"
        for key, interval in linear_medians(stored, analysis).items()
        if interval.estimate is not None and key != "train_rmse"
    ]
    return lines(
        Text.assemble((stored.name, "bold"), "" if stored.finished else " (provisional)"),
        f"Linear fit: {', '.join(linear)}" if linear else "",
        describe_effort(stored.summary(analysis)),
    )
