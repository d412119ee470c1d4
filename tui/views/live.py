"""The success-proportion table."""

from collections.abc import Callable
from math import inf
from typing import Any

from rich.text import Text

from gpengine.stats import Analysis, success_proportion
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.measures import Measure
from sessions.analysis.pooling import Pool, folded
from sessions.experiments.sample import Sample
from sessions.experiments.stored import StoredExperiment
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
from sessions.reports.summary import effort_marks, report_document
from sessions.wording.sentences import COST_NAMES, describe_effort, unusual_choices
from tui.views.page import Column, Page, Row, ViewState, lines, name_width, stacked

NAME_WIDTH = 17
LONG_NAME_WIDTH = 24
PROPORTION_WIDTH = 10
EFFORT_WIDTH = 11
WIDE = 120
# By the number of columns that fit, the tenths of a run at which P is shown.
TENTHS = {1: (10,), 2: (5, 10), 3: (2, 5, 10), 5: (2, 4, 6, 8, 10), 10: range(1, 11)}
# The best come first.
ORDERS: dict[str, Callable[[Sample, Analysis], Any]] = {
    "the order of the list": lambda it, analysis: 0,
    "success proportion": lambda it, analysis: -(it.summary(analysis).proportion.estimate or 0),
    "effort E": lambda it, analysis: (
        (_has_effort(it) and it.summary(analysis).effort.estimate) or inf
    ),
    "success effort": lambda it, analysis: it.summary(analysis).success_effort.estimate or inf,
    "name": lambda it, analysis: it.name.casefold(),
}

Listed = StoredExperiment | Pool


def live_page(state: ViewState) -> Page:
    choices, analysis, experiments = state.choices, state.choices.analysis, state.shown.values()
    order, key = list(ORDERS.items())[choices.order]
    listed: list[Listed] = folded(experiments) if choices.folded else list(experiments)
    listed.sort(key=lambda each: key(each, analysis))
    chosen = next(index for index, each in enumerate(listed) if state.selected in _members(each))

    digits = len(str(max(map(_planned, listed))))
    last = max(stored.settings.last_generation for stored in experiments)
    j_width = max(digits + 2, len(str(last)), len("by j"))
    before = [Column("Runs", digits + 3, right=True), Column("Solved", max(6, digits), right=True)]
    after = [Column("E", EFFORT_WIDTH, right=True), Column("j\nby j", j_width, right=True)]
    has_success_effort = choices.width >= WIDE or order == "success effort" or choices.folded
    after += [Column("Success\neffort", EFFORT_WIDTH + 1, right=True)] * has_success_effort
    room = choices.width - sum(column.width + 1 for column in before + after)
    longest = name_width([each.name for each in listed], "", choices.width // 4)
    needed = max(NAME_WIDTH, longest if choices.width >= WIDE else min(longest, LONG_NAME_WIDTH))
    fitting = max((room - (NAME_WIDTH if choices.generations else needed)) // PROPORTION_WIDTH, 1)
    wanted = choices.generations or _spread_over(last, fitting)
    generations = wanted[-fitting:]
    width = max(room - PROPORTION_WIDTH * len(generations), NAME_WIDTH)
    proportions = [Column(f"P({each})", PROPORTION_WIDTH - 1, right=True) for each in generations]
    columns = [Column("Experiment", width), *before, *proportions, *after]
    return Page(
        caption=Text(
            f"Share solved by generation, and effort in {COST_NAMES[analysis.cost]}; "
            f"{level(analysis.confidence)} intervals{unusual_choices(analysis)}"
            + f"; by {order}" * (choices.order > 0)
            + (f"; no room for {len(wanted) - fitting} more of P" if wanted[fitting:] else "")
        ),
        columns=columns,
        rows=len(listed),
        chosen=chosen,
        row=lambda index: Row((_members(listed[index])[0].name,)),
        cells=lambda index: _cells(listed[index], generations, width, analysis)[: len(columns)],
        row_height=2,
        detail=_detail(listed[chosen], analysis),
        document=lambda: report_document(
            {it.name: it for each in listed for it in _members(each)}, analysis, choices.generations
        ),
    )


def _members(listed: Listed) -> list[StoredExperiment]:
    return list(listed.members) if isinstance(listed, Pool) else [listed]


def _planned(listed: Listed) -> int:
    return len(_members(listed)) * min(each.settings.runs for each in _members(listed))


def _has_effort(sample: Sample) -> bool:
    """E would give all members of a pool one cut-off, and could be worse than any of theirs."""
    return not isinstance(sample, Pool)


def _spread_over(last: int, fitting: int) -> tuple[int, ...]:
    tenths = TENTHS[max(count for count in TENTHS if count <= fitting)]
    return tuple(sorted({last * tenth // 10 for tenth in tenths}))


def _cells(
    listed: Listed, generations: tuple[int, ...], width: int, analysis: Analysis
) -> list[Text]:
    summary = listed.summary(analysis)
    effort, success_effort = summary.effort, summary.success_effort
    if not _has_effort(listed):
        efforts = [stacked("", "pooled"), stacked("")]
    elif effort.estimate is None:
        efforts = [stacked("no solution" if effort.runs else ABSENT), stacked(ABSENT)]
    else:
        efforts = [
            stacked(point(effort, amount), span(effort, amount)),
            stacked(str(effort.generation), f"{effort.successes}{effort_marks(effort)}"),
        ]
    return [
        Text(on_two_lines(listed.name, width), "bold"),
        stacked(str(effort.runs), _runs_note(listed)),
        stacked(str(summary.outcomes.successes)),
        *(_proportion(listed, generation, analysis) for generation in generations),
        *efforts,
        stacked(
            point(success_effort, amount),
            limits_alone(success_effort, amount) if effort.runs else "",
        ),
    ]


def _runs_note(listed: Listed) -> str:
    if listed.finished:
        return ""
    is_going = any(each.has_runs_to_do for each in _members(listed))
    return f"of {_planned(listed)}" if is_going else "cut"


def _proportion(listed: Listed, generation: int, analysis: Analysis) -> Text:
    outcomes = listed.summary(analysis).outcomes
    if not outcomes.runs or generation > max(
        it.settings.last_generation for it in _members(listed)
    ):
        return stacked(ABSENT)
    share = success_proportion(outcomes, generation, confidence=analysis.confidence)
    return stacked(point(share, percentage), span(share, percent))


def _detail(listed: Listed, analysis: Analysis) -> Text:
    summary, is_pool = listed.summary(analysis), not _has_effort(listed)
    pooled = f"Equally many runs of each of {count(len(_members(listed)), 'member')}"
    has_runs, is_flagged = summary.effort.runs > 0, summary.effort.rests_on_few and not is_pool
    error = listed.figure(Measure.FINAL_ERROR, analysis)
    is_all_it_has = error.estimate is not None and not summary.outcomes.successes
    state = "cancelled" if any(each.cancelled for each in _members(listed)) else "provisional"
    return lines(
        Text.assemble((listed.name, "bold"), "" if listed.finished else f" ({state})"),
        pooled if is_pool else describe_effort(summary),
        f"Success effort {with_limits(summary.success_effort, amount)}" if has_runs else "",
        f"Median final error {with_limits(error, amount)}" if is_all_it_has else "",
        f"* E rests on under {FEW_SUCCESSES} successes." if is_flagged else "",
    )
