"""The success-proportion table."""

from rich.text import Text

from gpengine.stats import success_proportion
from gpengine.stats.effort import FEW_SUCCESSES
from sessions.figures import ABSENT, amount, level, percent, percentage, point, span, with_limits
from sessions.runner import Progress
from sessions.sentences import COST_NAMES, describe_effort, unusual_choices
from sessions.stored import StoredExperiment
from tui.views.page import (
    NO_EXPERIMENTS,
    Choices,
    Column,
    Page,
    Row,
    lines,
    on_two_lines,
    selection,
    stacked,
)

NAME_WIDTH = 17
LONG_NAME_WIDTH = 24
PROPORTION_WIDTH = 10
EFFORT_WIDTH = 11
# By the number of columns that fit, the tenths of a run at which P is shown.
TENTHS = {1: (10,), 2: (5, 10), 3: (2, 5, 10), 6: (2, 4, 6, 8, 10)}


def live_page(progress: Progress, choices: Choices) -> Page:
    experiments = progress.experiments
    if not experiments:
        return Page(Text(NO_EXPERIMENTS))
    digits = len(str(max(stored.settings.runs for stored in experiments.values())))
    last = max(stored.settings.generations for stored in experiments.values())
    j_width = max(digits + 1, len(str(last)), len("by j"))
    before = (Column("Runs", digits + 3, right=True), Column("Solved", max(6, digits), right=True))
    after = (Column("E", EFFORT_WIDTH, right=True), Column("j\nby j", j_width, right=True))
    room = choices.width - sum(column.width + 1 for column in before + after)
    has_long_names = max(map(len, experiments)) > LONG_NAME_WIDTH and not choices.generations
    fitting = max(
        (room - (LONG_NAME_WIDTH if has_long_names else NAME_WIDTH)) // PROPORTION_WIDTH, 1
    )
    wanted = choices.generations or _spread_over(last, fitting)
    generations = wanted[-fitting:]
    name_width = max(room - PROPORTION_WIDTH * len(generations), NAME_WIDTH)
    proportions = [Column(f"P({each})", PROPORTION_WIDTH - 1, right=True) for each in generations]
    selected = selection(list(experiments), choices)
    analysis = choices.analysis
    return Page(
        caption=Text(
            f"Share solved by generation, and effort in {COST_NAMES[analysis.cost]}; "
            f"{level(analysis.confidence)} intervals{unusual_choices(analysis)}"
            + (f"; no room for {len(wanted) - fitting} more of P" if wanted[fitting:] else "")
        ),
        columns=(Column("Experiment", name_width), *before, *proportions, *after),
        rows=tuple(_row(each, generations, name_width, choices) for each in experiments.values()),
        row_height=2,
        detail=_detail(experiments[selected], choices),
    )


def _spread_over(last: int, fitting: int) -> tuple[int, ...]:
    tenths = TENTHS[max(count for count in TENTHS if count <= fitting)]
    return tuple(sorted({last * tenth // 10 for tenth in tenths}))


def _row(
    stored: StoredExperiment, generations: tuple[int, ...], name_width: int, choices: Choices
) -> Row:
    summary = stored.summary(choices.analysis)
    effort = summary.effort
    if effort.estimate is None:
        efforts = [stacked("no solution" if effort.runs else ABSENT), stacked(ABSENT)]
    else:
        efforts = [
            stacked(point(effort, amount), span(effort, amount)),
            stacked(str(effort.generation), f"{effort.successes}{'*' * effort.rests_on_few}"),
        ]
    cells = (
        Text(on_two_lines(stored.name, name_width), "bold"),
        stacked(str(effort.runs), "" if stored.finished else f"of {stored.settings.runs}"),
        stacked(str(summary.outcomes.successes)),
        *(_proportion(stored, generation, choices) for generation in generations),
        *efforts,
    )
    return Row((stored.name,), cells)


def _proportion(stored: StoredExperiment, generation: int, choices: Choices) -> Text:
    outcomes = stored.summary(choices.analysis).outcomes
    if not outcomes.runs or generation > stored.settings.generations:
        return stacked(ABSENT)
    share = success_proportion(outcomes, generation, confidence=choices.analysis.confidence)
    return stacked(point(share, percentage), span(share, percent))


def _detail(stored: StoredExperiment, choices: Choices) -> Text:
    summary = stored.summary(choices.analysis)
    has_runs = summary.effort.runs > 0
    return lines(
        Text.assemble((stored.name, "bold"), "" if stored.finished else " (provisional)"),
        describe_effort(summary),
        f"Success effort {with_limits(summary.success_effort, amount)}" if has_runs else "",
        f"* E rests on under {FEW_SUCCESSES} successes." if summary.effort.rests_on_few else "",
    )
