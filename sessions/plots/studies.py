"""Builds the plots of a whole study: a panel for each problem, and the diagram of mean ranks."""

from collections.abc import Callable
from dataclasses import replace

from gpengine.errors import InputError
from sessions.analysis.grid import problem_labels, short_labels
from sessions.analysis.ranking import Ranking
from sessions.analysis.scope import AnalysisScope
from sessions.formats.numbers import count, level
from sessions.plots.model import BoxPlot, Chart, Panels, Plot, RankDiagram
from sessions.wording.ranks import on_problems_like_these, ranking_notes

MAX_PANELS = 120


def by_problem(
    make: Callable[[AnalysisScope], Chart | BoxPlot], scope: AnalysisScope, mixes: bool = False
) -> Plot:
    """Make a panel for each problem, with labels that show only what differs.

    With `mixes`, experiments that each have a problem to themselves share one plot.
    """
    groups: dict[str, list[str]] = {}
    for stored in scope.experiments:
        groups.setdefault(stored.goal, []).append(stored.name)
    if len(groups) == 1 or (mixes and len(groups) == len(scope.names)):
        return _with_short_labels(make(scope), scope)
    if len(groups) > MAX_PANELS:
        raise InputError(f"a figure has room for {MAX_PANELS} problems; choose fewer experiments")
    labels, panels = problem_labels(scope.experiments), {}
    for goal, names in groups.items():
        part = replace(scope, names=names)
        panels[labels[goal]] = _with_short_labels(make(part), part, is_panel=True)
    first = next(iter(panels.values()))
    meaning = first.caption.partition(" Runs: ")[0]
    runs = sorted({len(stored.runs) for stored in scope.experiments})
    each = f"{runs[0]:,} to {count(runs[-1], 'run')}" if runs[1:] else count(runs[0], "run")
    provisional = "" if all(stored.finished for stored in scope.experiments) else " Provisional."
    caption = f"{meaning} There is a panel for each problem, and each experiment has {each}."
    return Panels(first.title, caption + provisional, panels)


def rank_diagram(ranking: Ranking) -> RankDiagram:
    """Return a critical-difference diagram, whose bars come from the tests of each pair."""
    if not ranking.tests:
        raise InputError("no problem has runs of every method yet")
    problems, confidence = len(ranking.ranked_problems), level(ranking.analysis.confidence)
    caption = [
        f"Rank 1 is the best. A bar joins methods of which no two differ, at {confidence}.",
        on_problems_like_these(ranking),
        *ranking_notes(ranking),
    ]
    title = f"Mean rank on {count(problems, 'problem')}"
    return RankDiagram(title, " ".join(caption), ranking.mean_ranks, ranking.tests.groups)


def _with_short_labels(
    plot: Chart | BoxPlot, scope: AnalysisScope, is_panel: bool = False
) -> Chart | BoxPlot:
    labels = short_labels(scope.experiments)
    if is_panel and len(labels) == 1 and (member := scope.experiments[0].settings.sweep_member):
        labels = dict.fromkeys(labels, member.method)
    if isinstance(plot, BoxPlot):
        return replace(plot, rows={labels[name]: box for name, box in plot.rows.items()})
    series = [replace(line, label=labels.get(line.label, line.label)) for line in plot.series]
    return replace(plot, series=series)
