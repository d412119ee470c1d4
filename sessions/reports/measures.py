"""Reports every measure of one experiment."""

from typing import Any

from gpengine.stats import (
    Analysis,
    Interval,
    effective_best_fitness,
    effective_success,
    expected_best,
    individuals_to_process,
    mean_generation,
    median,
)
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.options import Method
from sessions.experiments.descriptions import describe_setup
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import amount, precise, proportion, with_limits
from sessions.reports.by_generation import ByGeneration
from sessions.reports.errors import errors_table, has_measure
from sessions.reports.summary import experiment_data
from sessions.session import Session
from sessions.wording.sentences import (
    METHOD_NAMES,
    WHOLE_GENERATIONS,
    describe_analysis,
    describe_effort,
    describe_infinite_errors,
)

Statistic = tuple[str, str, Interval]  # A label, the figure as text, and its interval.


def measures_document(session: Session, name: str, analysis: Analysis) -> Document:
    stored = session.experiments[name]
    summary = stored.summary(analysis)
    budget = analysis.budget or max(
        other.cost_range(analysis.cost).greatest for other in session.experiments.values()
    )
    overall = _overall_statistics(stored, analysis, budget)
    efforts = {
        method: analysis.model_copy(update={"method": method}).effort(summary.outcomes)
        for method in Method
        if summary.outcomes.successes
    }
    generations = ByGeneration.of(stored, session.curves(stored), analysis)
    costs, to_process = individuals_to_process(
        summary.outcomes, z=analysis.z, round_up=analysis.round_up
    )
    data: dict[str, Any] = {
        **analysis_data(analysis),
        "budget": budget,
        **experiment_data(stored, analysis),
        **{key: interval_data(interval) for key, (_, _, interval) in overall.items()},
        "effort_by_method": {method: interval_data(effort) for method, effort in efforts.items()},
        "effort_by_cost": list(zip(costs.tolist(), to_process.tolist(), strict=True)),
        **generations.data(),
    }
    rows = [[label, text] for label, text, _ in overall.values()]
    tables = [Table("", ["Measure", "Value"], rows)]
    if has_measure(stored, "train_r2"):
        tables.insert(0, errors_table([stored], analysis))
    if efforts:
        rows = [[METHOD_NAMES[method], with_limits(efforts[method], amount)] for method in efforts]
        tables.append(Table("E by each interval method", ["Method", "E"], rows))
    tables += generations.tables(stored.error_factor)
    notes = [
        f"{describe_setup(stored.settings)}.",
        describe_analysis(analysis),
        *_error_notes(stored),
        "In the means, a run that has ended keeps its last values.",
    ]
    if stored.ends_within_generations:
        notes.append(WHOLE_GENERATIONS)
    if summary.outcomes.successes < FEW_SUCCESSES:
        notes.append(
            f"* With under {FEW_SUCCESSES} successes this interval's coverage is below nominal."
        )
    provisional = "" if stored.finished else "Provisional. "
    return Document(
        lead=(f"{provisional}{stored.name}: {describe_effort(summary)}.",),
        tables=tables,
        notes=notes,
        data=data,
        records=data["generations"],
    )


def _error_notes(stored: StoredExperiment) -> list[str]:
    outcomes = stored.outcomes()
    return [
        *(["Errors are mean absolute errors."] if stored.error_factor != 1 else []),
        *describe_infinite_errors("The training set", outcomes.final_error),
        *describe_infinite_errors("The test set", outcomes.test_error),
    ]


def _overall_statistics(
    stored: StoredExperiment, analysis: Analysis, budget: float
) -> dict[str, Statistic]:
    summary, confidence = stored.summary(analysis), analysis.confidence
    outcomes = summary.outcomes
    few = "*" if outcomes.successes < FEW_SUCCESSES else ""
    generation = mean_generation(outcomes, confidence=confidence)
    figures = {
        "success_proportion": _proportion_figure("Success proportion", summary.proportion),
        "success_effort": _amount_figure("Success effort", summary.success_effort),
        "mean_generation": (f"Mean generation{few}", with_limits(generation, precise), generation),
        "effective_success": _proportion_figure(
            f"Effective success at a cost of {amount(budget)}",
            effective_success(outcomes, budget, confidence=confidence),
        ),
    }
    if outcomes.final_error is not None:
        figures |= _error_figures(stored, analysis, budget)
    if outcomes.test_error is not None:
        on_test_set = median(outcomes.test_error, confidence=confidence)
        figures["median_test_error"] = _amount_figure("Median test error", on_test_set)
    return figures


def _error_figures(
    stored: StoredExperiment, analysis: Analysis, budget: float
) -> dict[str, Statistic]:
    outcomes = stored.summary(analysis).outcomes
    errors = stored.runs["best_fitness"] * stored.error_factor
    worst, confidence = stored.settings.problem.worst_error, analysis.confidence
    best = 0 if (errors >= 0).all() else None
    best_of = expected_best(
        errors,
        analysis.best_of,
        worst=worst,
        best=best,
        lower_is_better=True,
        confidence=confidence,
    )
    figures = {
        "median_final_error": _amount_figure(
            "Median final error", median(errors, confidence=confidence)
        ),
        "expected_best": _amount_figure(
            f"Expected least error of {analysis.best_of:,} runs", best_of
        ),
    }
    if best is not None:
        figures["effective_best_fitness"] = _amount_figure(
            f"Effective best error at a cost of {amount(budget)}",
            effective_best_fitness(outcomes, budget, worst=worst, confidence=confidence),
        )
    return figures


def _proportion_figure(label: str, interval: Interval) -> Statistic:
    return label, proportion(interval), interval


def _amount_figure(label: str, interval: Interval) -> Statistic:
    return label, with_limits(interval, amount), interval
