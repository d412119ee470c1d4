"""The Live view: a table of each experiment's success proportions P(i) and effort."""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from rich.text import Text

from gpengine.stats import Analysis, success_proportion
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.measures import Measure
from sessions.analysis.pooling import Pool, folded
from sessions.experiments.sample import Sample
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document
from sessions.formats.numbers import (
    ABSENT,
    amount,
    count,
    level,
    limits_alone,
    percent,
    percentage,
    point,
    span,
    with_limits,
)
from sessions.formats.text_fitting import on_two_lines
from sessions.reports.errors import leads_with_errors
from sessions.reports.summary import effort_marks, report_document
from sessions.wording.sentences import COST_NAMES, describe_effort, unusual_choices
from tui.views.live_errors import errors_page
from tui.views.page import Column, Page, Row, ViewOptions, ViewState, lines, name_width, stacked

NAME_WIDTH = 17
LONG_NAME_WIDTH = 24
PROPORTION_WIDTH = 10
EFFORT_WIDTH = 11
WIDE = 120  # From this width, the table has success effort and longer names.
# By the number of columns that fit, the tenths of a run at which P is shown.
TENTHS = {1: (10,), 2: (5, 10), 3: (2, 5, 10), 5: (2, 4, 6, 8, 10), 10: range(1, 11)}
# The sort keys, by their labels. The best come first.
ORDERS: dict[str, Callable[[Sample, Analysis], Any]] = {
    "the order of the list": lambda sample, analysis: 0,
    "success proportion": lambda sample, analysis: (
        -(sample.summary(analysis).proportion.estimate or 0)
    ),
    "effort E": lambda sample, analysis: (
        (sample.summary(analysis).effort.estimate or inf) if _has_effort(sample) else inf
    ),
    "success effort": lambda sample, analysis: (
        sample.summary(analysis).success_effort.estimate or inf
    ),
    "name": lambda sample, analysis: sample.name.casefold(),
}

# A row of the table is one experiment, or the pooled members of a sweep.
Entry = StoredExperiment | Pool


class _Layout(NamedTuple):
    columns: list[Column]
    generations: tuple[int, ...]  # Those that have a column of P.
    omitted: int  # How many more were wanted, but do not fit.


def shows_errors(state: ViewState) -> bool:
    """Whether the view has its table of errors, and not that of success."""
    options = state.options
    if options.shows_errors is not None:
        return options.shows_errors
    return not (options.pool_sweeps or options.generations) and leads_with_errors(
        state.shown.values()
    )


def live_page(state: ViewState) -> Page:
    if shows_errors(state):
        return errors_page(state)
    options, analysis, experiments = state.options, state.options.analysis, state.shown.values()
    order, sort_key = list(ORDERS.items())[options.live_order]
    entries: list[Entry] = folded(experiments) if options.pool_sweeps else list(experiments)
    entries.sort(key=lambda entry: sort_key(entry, analysis))
    selected_index = next(
        index for index, entry in enumerate(entries) if state.selected in _members(entry)
    )
    last_generation = max(stored.settings.last_generation for stored in experiments)
    columns, generations, omitted = _lay_out_columns(entries, last_generation, order, options)

    caption = (
        f"Share solved by generation, and effort in {COST_NAMES[analysis.cost]}; "
        f"{level(analysis.confidence)} intervals{unusual_choices(analysis)}"
    )
    if options.live_order > 0:
        caption += f"; by {order}"
    if omitted:
        caption += f"; no room for {omitted} more of P"

    def cells(index: int) -> list[Text]:
        return _cells(entries[index], generations, columns[0].width, analysis)[: len(columns)]

    def document() -> Document:
        members = {stored.name: stored for entry in entries for stored in _members(entry)}
        return report_document(members, analysis, options.generations)

    return Page(
        caption=Text(caption),
        columns=columns,
        rows=len(entries),
        selected_index=selected_index,
        row_at=lambda index: Row((_members(entries[index])[0].name,)),
        cells=cells,
        row_height=2,
        detail=_detail(entries[selected_index], analysis),
        document=document,
    )


def _lay_out_columns(
    entries: list[Entry], last_generation: int, order: str, options: ViewOptions
) -> _Layout:
    """Size the fixed columns, and share the remaining width between the names and P."""
    is_wide = options.width >= WIDE
    digits = len(str(max(map(_planned_runs, entries))))
    j_width = max(digits + 2, len(str(last_generation)), len("by j"))
    counts = [Column("Runs", digits + 3, right=True), Column("Solved", max(6, digits), right=True)]
    efforts = [Column("E", EFFORT_WIDTH, right=True), Column("j\nby j", j_width, right=True)]
    if is_wide or order == "success effort" or options.pool_sweeps:
        efforts.append(Column("Success\neffort", EFFORT_WIDTH + 1, right=True))
    remaining = options.width - sum(column.width + 1 for column in counts + efforts)

    # Generations that the user asked for take precedence over long names.
    for_names = NAME_WIDTH
    if not options.generations:
        longest = name_width([entry.name for entry in entries], "", options.width // 4)
        for_names = max(NAME_WIDTH, longest if is_wide else min(longest, LONG_NAME_WIDTH))
    fitting = max((remaining - for_names) // PROPORTION_WIDTH, 1)
    wanted = options.generations or _spread_over(last_generation, fitting)
    generations = wanted[-fitting:]

    names = Column("Experiment", max(remaining - PROPORTION_WIDTH * len(generations), NAME_WIDTH))
    proportions = [Column(f"P({i})", PROPORTION_WIDTH - 1, right=True) for i in generations]
    columns = [names, *counts, *proportions, *efforts]
    return _Layout(columns, generations, omitted=len(wanted) - len(generations))


def _members(entry: Entry) -> list[StoredExperiment]:
    return list(entry.members) if isinstance(entry, Pool) else [entry]


def _planned_runs(entry: Entry) -> int:
    return len(_members(entry)) * min(stored.settings.runs for stored in _members(entry))


def _has_effort(sample: Sample) -> bool:
    """Whether E is shown, which it is not for a pool.

    E would give all members of a pool one cut-off, and could be worse than any of theirs.
    """
    return not isinstance(sample, Pool)


def _spread_over(last: int, fitting: int) -> tuple[int, ...]:
    """Up to `fitting` generations, spread over a run that ends at generation `last`."""
    tenths = TENTHS[max(count for count in TENTHS if count <= fitting)]
    return tuple(sorted({last * tenth // 10 for tenth in tenths}))


def _cells(
    entry: Entry, generations: tuple[int, ...], width: int, analysis: Analysis
) -> list[Text]:
    summary = entry.summary(analysis)
    effort, success_effort = summary.effort, summary.success_effort
    if not _has_effort(entry):
        efforts = [stacked("", "pooled"), stacked("")]
    elif effort.estimate is None:
        efforts = [stacked("no solution" if effort.runs else ABSENT), stacked(ABSENT)]
    else:
        efforts = [
            stacked(point(effort, amount), span(effort, amount)),
            stacked(str(effort.generation), f"{effort.successes}{effort_marks(effort)}"),
        ]
    return [
        Text(on_two_lines(entry.name, width), "bold"),
        stacked(str(effort.runs), _runs_note(entry)),
        stacked(str(summary.outcomes.successes)),
        *(_proportion(entry, generation, analysis) for generation in generations),
        *efforts,
        stacked(
            point(success_effort, amount),
            limits_alone(success_effort, amount) if effort.runs else "",
        ),
    ]


def _runs_note(entry: Entry) -> str:
    if entry.finished:
        return ""
    has_runs_to_do = any(stored.has_runs_to_do for stored in _members(entry))
    return f"of {_planned_runs(entry)}" if has_runs_to_do else "cut"


def _proportion(entry: Entry, generation: int, analysis: Analysis) -> Text:
    outcomes = entry.summary(analysis).outcomes
    last_generation = max(stored.settings.last_generation for stored in _members(entry))
    if not outcomes.runs or generation > last_generation:
        return stacked(ABSENT)
    share = success_proportion(outcomes, generation, confidence=analysis.confidence)
    return stacked(point(share, percentage), span(share, percent))


def _detail(entry: Entry, analysis: Analysis) -> Text:
    summary, is_pool = entry.summary(analysis), not _has_effort(entry)
    pooled = f"Equally many runs of each of {count(len(_members(entry)), 'member')}"
    has_runs = summary.effort.runs > 0
    is_flagged = summary.effort.rests_on_few and not is_pool
    error = entry.figure(Measure.FINAL_ERROR, analysis)
    has_only_error = error.estimate is not None and not summary.outcomes.successes
    status = "cancelled" if any(stored.cancelled for stored in _members(entry)) else "provisional"
    return lines(
        Text.assemble((entry.name, "bold"), "" if entry.finished else f" ({status})"),
        pooled if is_pool else describe_effort(summary),
        f"Success effort {with_limits(summary.success_effort, amount)}" if has_runs else "",
        f"Median final error {with_limits(error, amount)}" if has_only_error else "",
        f"* E rests on under {FEW_SUCCESSES} successes." if is_flagged else "",
    )
