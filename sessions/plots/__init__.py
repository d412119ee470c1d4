"""The plots, by name. Each is made from a session and what it is to be about."""

from collections.abc import Callable
from functools import partial

lazy from sessions.analysis.scope import AnalysisScope
lazy from sessions.plots.comparisons import forest, heat_map, sweep_chart
lazy from sessions.plots.model import Plot
lazy from sessions.plots.progress import (
    hand_overs,
    mean_curves,
    performance_curves,
    run_history,
    success_against_cost,
)


def _means(kind: str, scope: AnalysisScope) -> Plot:
    return mean_curves(kind, scope.with_curves, scope.analysis)


PLOTS: dict[str, Callable[[AnalysisScope], Plot]] = {
    "performance": lambda it: performance_curves(it.experiments[0], it.analysis),
    "success": lambda it: success_against_cost(it.experiments, it.analysis),
    "fitness": partial(_means, "fitness"),
    "size": partial(_means, "size"),
    "hand-overs": lambda it: hand_overs(*it.with_curves[0]),
    "run": lambda it: run_history(
        it.experiments[0], it.run, it.session.details(it.names[0], it.run).history
    ),
    "forest": lambda it: forest(it.comparisons(it.names)),
    "sweep": lambda it: sweep_chart(*it.sweep()),
    "heat-map": lambda it: heat_map(*it.sweep()),
}
