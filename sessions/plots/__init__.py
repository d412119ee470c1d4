"""Lists the plots by name. Each is a function from an `AnalysisScope` to a `Plot`."""

from collections.abc import Callable
from functools import partial

lazy from sessions.analysis.scope import AnalysisScope
lazy from sessions.models.model import best_model
lazy from sessions.plots.comparisons import forest, heat_map, sweep_chart
lazy from sessions.plots.model import Plot
lazy from sessions.plots.models import error_against_size, front_chart, predicted_against_actual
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
    stored, run = scope.experiments[0], 1 if scope.run is None else scope.run
    return run_history(stored, run, scope.session.details(stored.name, run).history)


def _predicted(scope: AnalysisScope) -> Plot:
    stored = scope.experiments[0]
    return predicted_against_actual(stored, best_model(scope.session, stored.name, scope.run))


def _front(scope: AnalysisScope) -> Plot:
    stored = scope.experiments[0]
    run = stored.fittest_run if scope.run is None else scope.run
    return front_chart(stored, run, scope.session.details(stored.name, run).front)


PLOTS: dict[str, Callable[[AnalysisScope], Plot]] = {
    "performance": lambda scope: performance_curves(scope.experiments[0], scope.analysis),
    "success": lambda scope: success_against_cost(scope.experiments, scope.analysis),
    "fitness": partial(_means, "fitness"),
    "size": partial(_means, "size"),
    "hand-overs": lambda scope: hand_overs(*scope.with_curves[0]),
    "run": _one_run,
    "predicted": _predicted,
    "trade-off": lambda scope: error_against_size(scope.experiments),
    "front": _front,
    "forest": lambda scope: forest(scope.comparisons(scope.names)),
    "sweep": lambda scope: sweep_chart(*scope.sweep()),
    "heat-map": lambda scope: heat_map(*scope.sweep()),
}
OF_ONE_EXPERIMENT = ("performance", "hand-overs", "run", "predicted", "front")
