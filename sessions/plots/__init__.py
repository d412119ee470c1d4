"""Lists the plots by name. Each is a function from an `AnalysisScope` to a `Plot`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

lazy from sessions.analysis.scope import AnalysisScope
lazy from sessions.models.model import best_model
lazy from sessions.plots.comparisons import forest, heat_map, sweep_chart
lazy from sessions.plots.errors import error_against_evaluations, error_boxes
lazy from sessions.plots.model import BoxPlot, Chart, Plot
lazy from sessions.plots.models import error_against_size, front_chart, predicted_against_actual
lazy from sessions.plots.progress import (
    hand_overs,
    mean_curves,
    performance_curves,
    run_history,
    success_against_cost,
)
lazy from sessions.plots.studies import by_problem, rank_diagram


def _in_panels(
    make: Callable[[AnalysisScope], Chart | BoxPlot], mixes: bool = False
) -> Callable[[AnalysisScope], Plot]:
    return lambda scope: by_problem(make, scope, mixes)


def _success(scope: AnalysisScope) -> Chart:
    return success_against_cost(scope.experiments, scope.analysis)


def _means(kind: str, scope: AnalysisScope) -> Chart:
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


def _sweep(scope: AnalysisScope) -> Plot:
    """A sweep over problems and something else gets a panel for each problem."""
    name, comparisons = scope.sweep()
    members = replace(scope, names=[comparison.candidate.name for comparison in comparisons])
    places = (stored.settings.sweep_member for stored in members.experiments)
    if len({place.method for place in places if place and place.problem_keys}) < 2:
        return sweep_chart(name, comparisons)
    return by_problem(lambda part: sweep_chart(*part.sweep()), members)


PLOTS: dict[str, Callable[[AnalysisScope], Plot]] = {
    "performance": lambda scope: performance_curves(scope.experiments[0], scope.analysis),
    "success": _in_panels(_success, mixes=True),
    "fitness": _in_panels(partial(_means, "fitness")),
    "size": _in_panels(partial(_means, "size"), mixes=True),
    "box": _in_panels(lambda scope: error_boxes(scope.experiments)),
    "convergence": _in_panels(lambda scope: error_against_evaluations(scope)),
    "hand-overs": lambda scope: hand_overs(*scope.with_curves[0]),
    "run": _one_run,
    "predicted": _predicted,
    "trade-off": _in_panels(lambda scope: error_against_size(scope.experiments)),
    "front": _front,
    "forest": lambda scope: forest(scope.comparisons(scope.names)),
    "sweep": _sweep,
    "heat-map": lambda scope: heat_map(*scope.sweep()),
    "ranks": lambda scope: rank_diagram(scope.ranking()),
}
OF_ONE_EXPERIMENT = ("performance", "hand-overs", "run", "predicted", "front")
