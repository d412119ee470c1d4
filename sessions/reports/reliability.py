"""Reports how reliable Koza's computational effort, E, is at each number of runs."""

from dataclasses import asdict
from math import inf

from gpengine.errors import InputError
from gpengine.stats import Analysis, Interval, RunModel, reliability
from gpengine.stats.effort_reliability import REPLICATES, TRIAL_RESAMPLES, TRIALS, Reliability
from gpengine.stats.options import Method
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, analysis_data, finite, interval_data
from sessions.formats.numbers import amount, count, level, percentage, ratio, span
from sessions.plots.forest_axis import Axis
from sessions.wording.sentences import describe_analysis

PLOT_WIDTH = 61


def resampling_document(stored: StoredExperiment, analysis: Analysis) -> Document:
    """Report the reliability of E by resampling an experiment's finished runs."""
    if not stored.finished:
        raise InputError(f'finish the runs of "{stored.name}" first')
    model = RunModel.resampling(stored.outcomes(analysis.cost))
    source = f"the {count(stored.saved, 'run')} of {stored.name}, resampled with replacement"
    return reliability_document(model, analysis, source)


def reliability_document(
    model: RunModel, analysis: Analysis, source: str = "the given curve"
) -> Document:
    """Report E's bias, spread and interval coverage in experiments simulated from a model."""
    sizes, true_effort = reliability(model, analysis), model.effort(analysis.restarts)
    records = [
        asdict(size)
        | {key: finite(getattr(size, key)) for key in ("median", "low", "high")}
        | {"replicates": [interval_data(replicate) for replicate in size.replicates]}
        for size in sizes
    ]
    return Document(
        lead=(f"True E is {amount(true_effort)}, for {source}.",),
        tables=[
            _spread_table(sizes, analysis),
            _replicates_table(sizes, true_effort),
            _coverage_table(sizes, analysis),
        ],
        notes=[
            f"{TRIALS:,} simulated experiments of each size. One with no success counts as an "
            f"infinite E. The bootstrap takes {TRIAL_RESAMPLES} resamples here.",
            describe_analysis(analysis),
        ],
        data={**analysis_data(analysis), "true_effort": true_effort, "sizes": records},
        records=records,
    )


def _spread_table(sizes: list[Reliability], analysis: Analysis) -> Table:
    return Table(
        "Measured E, as a multiple of the true E",
        ["Runs", "Median (bias)", f"Middle {level(analysis.confidence)}", "No success"],
        [
            [
                str(size.runs),
                ratio(size.median),
                span(Interval(None, size.low, size.high), ratio),
                percentage(size.no_success),
            ]
            for size in sizes
        ],
    )


def _replicates_table(sizes: list[Reliability], true_effort: float) -> Table:
    multiples = [
        [(replicate.estimate or inf) / true_effort for replicate in size.replicates]
        for size in sizes
    ]
    extremes = (Interval(None, min(row), max(row)) for row in multiples)
    axis = Axis.around(extremes, PLOT_WIDTH)
    return Table(
        f"{REPLICATES} replicates against the true E; a digit counts several",
        ["Runs", axis.labels()],
        [[str(size.runs), axis.scatter(row)] for size, row in zip(sizes, multiples, strict=True)],
        is_drawing=True,
    )


def _coverage_table(sizes: list[Reliability], analysis: Analysis) -> Table:
    return Table(
        f"How often each {level(analysis.confidence)} interval holds the true E",
        ["Runs", *Method],
        [
            [str(size.runs), *(percentage(size.coverage[method]) for method in Method)]
            for size in sizes
        ],
    )
