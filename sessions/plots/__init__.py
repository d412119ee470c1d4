"""Lists the plots by name. Each is a function from an `AnalysisScope` to a `Plot`."""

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


def _one_run(scope: AnalysisScope) -> Plot:
    stored = scope.experiments[0]
    return run_history(stored, scope.run, scope.session.details(scope.names[0], scope.run).history)


PLOTS: dict[str, Callable[[AnalysisScope], Plot]] = {
    "performance": lambda scope: performance_curves(scope.experiments[0], scope.analysis),
    "success": lambda scope: success_against_cost(scope.experiments, scope.analysis),
    "fitness": partial(_means, "fitness"),
    "size": partial(_means, "size"),
    "hand-overs": lambda scope: hand_overs(*scope.with_curves[0]),
    "run": _one_run,
    "forest": lambda scope: forest(scope.comparisons(scope.names)),
    "sweep": lambda scope: sweep_chart(*scope.sweep()),
    "heat-map": lambda scope: heat_map(*scope.sweep()),
}
