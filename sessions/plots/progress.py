"""Builds the plots of progress during runs: success, fitness, size and stage hand-overs."""

from collections.abc import Iterable, Sequence
from math import inf, isfinite, nan

import numpy as np

from gpengine import InputError
from gpengine.records import Array
from gpengine.stats import Analysis, Interval, runs_needed
from gpengine.stats.options import Cost
from gpengine.stats.proportion import wilson
from sessions.experiments.curves import Curves
from sessions.experiments.descriptions import describe_setup
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import amount, count, level, percentage, ratio, with_limits
from sessions.plots.model import Chart, Scale, Series
from sessions.wording.sentences import COST_NAMES, METHOD_NAMES, WHOLE_GENERATIONS

MAX_POINTS = 400
MEANS = {
    "fitness": ("best_of_generation_fitness", "Least error", "the least error in each generation"),
    "size": ("mean_size", "Mean size", "the population's mean number of nodes"),
}


def performance_curves(stored: StoredExperiment, analysis: Analysis) -> Chart:
    """Return Koza's performance curves, P(i) and I(i).

    They go by generation, so their unit is individuals.
    """
    summary = require_runs(stored).summary(analysis.model_copy(update={"cost": Cost.INDIVIDUALS}))
    outcomes, effort, last = summary.outcomes, summary.effort, stored.settings.last_generation
    generations = sorted({*sampled_indexes(last), effort.generation or 0})
    solved = outcomes.successes_by(generations)
    shares = [wilson(successes, outcomes.runs, analysis.tail) for successes in solved.tolist()]
    series = [_series_with_band("P(i)", generations, shares)]
    remark, right = f"M = {outcomes.population:,}, N = {outcomes.runs:,}, ", None
    if effort.estimate is None:
        remark += "no solution"
    else:
        needed = runs_needed(solved / outcomes.runs, analysis.z, analysis.round_up)
        to_process = (np.array(generations) + 1) * outcomes.population * needed
        series.append(Series("I(i)", generations, to_process.tolist(), on_right=True))
        right = Scale("I(i), individuals", 0, 4 * effort.estimate)
        share = effort.successes / outcomes.runs
        restarts = float(runs_needed(share, analysis.z, analysis.round_up))
        remark += (
            f"E = {with_limits(effort, amount)}, j = {effort.generation}, "
            f"P(j) = {percentage(share)}, R = {ratio(restarts)}"
        )
    caption = (
        f"Performance curves of {stored.name} ({describe_setup(stored.settings)}). P(i) is the "
        f"share of runs solved by generation i, with its {level(analysis.confidence)} Wilson band. "
        f"I(i) is the individuals to process for a {level(analysis.z)} chance of a solution, and E "
        f"its minimum, with a {METHOD_NAMES[analysis.method]} interval. {remark}."
    )
    if stored.ends_within_generations:
        caption += f" {WHOLE_GENERATIONS}"
    return Chart(
        stored.name,
        caption + _provisional_note([stored]),
        _generation_scale(last),
        _proportion_scale(series[:1], "P(i)"),
        series,
        right,
        moment=effort.generation,
        remark=remark,
    )


def success_against_cost(experiments: Sequence[StoredExperiment], analysis: Analysis) -> Chart:
    """Return a chart of the proportion of each experiment's runs solved within a given cost."""
    series = []
    for stored in experiments:
        outcomes = require_runs(stored).summary(analysis).outcomes
        curve = outcomes.success_curve
        kept = sampled_indexes(len(curve.cost) - 1)
        costs = [0, *curve.cost[kept].tolist(), float(outcomes.cost.max())]
        solved = [0, *curve.successes[kept].tolist(), outcomes.successes]
        shares = [wilson(successes, outcomes.runs, analysis.tail) for successes in solved]
        series.append(_series_with_band(stored.name, costs, shares, steps=True))
    unit = COST_NAMES[analysis.cost]
    caption = (
        f"The share of runs solved within a given cost, in {unit}, with "
        f"{level(analysis.confidence)} Wilson bands. {describe_run_counts(experiments)}"
    )
    x = Scale(unit.capitalize(), 0, max(line.x[-1] for line in series))
    return Chart("Success against cost", caption, x, _proportion_scale(series, "Solved"), series)


def mean_curves(
    kind: str, experiments: Sequence[tuple[StoredExperiment, Curves]], analysis: Analysis
) -> Chart:
    """Return a chart of each experiment's mean "fitness" or "size" by generation."""
    key, label, meaning = MEANS[kind]
    series = []
    for stored, curves in experiments:
        generations = sampled_indexes(require_runs(stored).settings.last_generation)
        means = [curves.goal.at(generation, analysis.confidence)[key] for generation in generations]
        if kind == "fitness":
            means = [mean.scaled(stored.error_factor) for mean in means]
        if stored.is_imported and curves.runs and all(mean.estimate is None for mean in means):
            raise InputError(f"{stored.name} was imported without its {kind} in each generation")
        series.append(_series_with_band(stored.name, generations, means))
    sides = [stored for stored, _ in experiments]
    caption = (
        f"The mean over runs of {meaning}, with {level(analysis.confidence)} t bands. A run that "
        f"has ended keeps its last values. {describe_run_counts(sides)}"
    )
    if any(curves.simplified for _, curves in experiments):
        caption += " Generations count from the goal's first population."
    y = _scale_from_zero(label, (value for line in series for value in line.y))
    x = _generation_scale(max(line.x[-1] for line in series))
    return Chart(kind.capitalize(), caption, x, y, series)


def hand_overs(stored: StoredExperiment, curves: Curves) -> Chart:
    """Return a histogram of the generations in which runs go on to their next stage."""
    if not curves.hand_overs:
        reason = "no run has left its first stage" if stored.settings.stages else "it has no stages"
        raise InputError(f"{require_runs(stored).name} has no hand-overs: {reason}")
    series = [
        Series(f"After stage {stage + 1}", list(counts), list(counts.values()), style="bars")
        for stage, counts in sorted(curves.hand_overs.items())
    ]
    caption = (
        f"The generation in which the next stage starts, in {count(curves.runs, 'run')} of "
        f"{stored.name} ({describe_setup(stored.settings)}).{_provisional_note([stored])}"
    )
    x = Scale("Generation", -1, max(max(bars.x) for bars in series) + 1, whole=True)
    y = Scale("Runs", 0, 1.05 * max(max(bars.y) for bars in series), whole=True)
    return Chart(f"Hand-overs of {stored.name}", caption, x, y, series)


def run_history(stored: StoredExperiment, run: int, history: Array) -> Chart:
    """Return a chart of one run's least error and mean size by generation."""
    if not len(history):
        raise InputError(f"{stored.name} was imported without its generations")
    shown = history[sampled_indexes(len(history) - 1)]
    generations, sizes = shown["generation"].tolist(), shown["mean_size"].tolist()
    errors = (shown["best_fitness"] * stored.error_factor).tolist()
    title = f"Run {run} of {stored.name}"
    caption = f"{title}: the least error and the mean number of nodes in each generation."
    starts = history["generation"][np.flatnonzero(np.diff(history["stage"])) + 1]
    if len(starts):
        caption += " The line marks the last hand-over."
    if stored.settings.setup.simpler_problems:
        caption += " Each simplified problem's errors are on its own cases."
    return Chart(
        title,
        caption,
        _generation_scale(generations[-1]),
        _scale_from_zero("Least error", errors),
        [Series("Error", generations, errors), Series("Size", generations, sizes, on_right=True)],
        _scale_from_zero("Mean size", sizes),
        moment=int(starts[-1]) if len(starts) else None,
    )


def _scale_from_zero(label: str, values: Iterable[float]) -> Scale:
    return Scale(label, 0, min(1.05 * max(filter(isfinite, values), default=0), 1e300) or 1)


def require_runs(stored: StoredExperiment) -> StoredExperiment:
    if not len(stored.runs):
        raise InputError(f"{stored.name} has no finished runs yet")
    return stored


def sampled_indexes(last: int) -> list[int]:
    """Return at most `MAX_POINTS` whole numbers, evenly spaced from 0 to `last`."""
    return np.linspace(0, last, min(last + 1, MAX_POINTS)).round().astype(int).tolist()


def _series_with_band(
    label: str, x: Sequence[float], values: list[Interval], steps: bool = False
) -> Series:
    y = [nan if value.estimate is None else value.estimate for value in values]
    # Values with no spread have no limits, which would fill the plot.
    low = [value.low if value.high < inf else nan for value in values]
    high = [value.high if value.high < inf else nan for value in values]
    return Series(label, x, y, (low, high), "steps" if steps else "line")


def _generation_scale(last: float) -> Scale:
    return Scale("Generation", 0, max(last, 1), whole=True)


def _proportion_scale(series: Sequence[Series], label: str) -> Scale:
    highest = max(line.limits[1][-1] for line in series if line.limits)
    return Scale(label, 0, min(1.05 * highest, 1), form=level)


def describe_run_counts(experiments: Sequence[StoredExperiment]) -> str:
    runs = ", ".join(f"{len(stored.runs):,} of {stored.name}" for stored in experiments)
    return f"Runs: {runs}.{_provisional_note(experiments)}"


def _provisional_note(experiments: Sequence[StoredExperiment]) -> str:
    return "" if all(stored.finished for stored in experiments) else " Provisional."
