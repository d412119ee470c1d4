"""Reports the runs and the time that a sample-size plan calls for."""

from dataclasses import asdict

from gpengine import limits
from gpengine.stats import Analysis
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.measures import Measure
from gpengine.stats.planning import POWER
from sessions.analysis.plan import Plan, RunsNeeded
from sessions.formats.document import Document, Table, analysis_data
from sessions.formats.numbers import ABSENT, count, duration, level
from sessions.wording.sentences import MEASURE_NAMES, describe_analysis


def plan_document(plan: Plan, analysis: Analysis) -> Document:
    analysis = analysis.model_copy(update={"method": analysis.method_for_pairs})
    aims, is_pair = plan.aims, len(plan.sides) == 2
    is_koza = aims.measure is Measure.EFFORT
    single = "E" if is_koza else "Success effort"
    quantity = MEASURE_NAMES[aims.measure].capitalize() if is_pair else single
    rows = [
        _row(f"{quantity} within {aims.precision:g}x", plan.for_precision),
        _row(f"Detect a ratio of {aims.detect:g}", plan.to_detect),
    ]
    candidate_note = "" if is_pair else " It counts a new candidate's runs too."
    notes = [
        f"Detecting is a verdict, {level(POWER)} of the time, for a candidate that much better "
        f"than {plan.sides[0].name} on the {MEASURE_NAMES[aims.measure]}, with the allowance for "
        f"added runs.{candidate_note}",
        f"Simulated from the runs so far. Times are for {count(plan.workers, 'worker')}.",
        describe_analysis(analysis),
    ]
    summaries = [side.summary(analysis) for side in plan.sides]
    successes = [
        (summary.effort if is_koza else summary.outcomes).successes for summary in summaries
    ]
    if min(successes) < FEW_SUCCESSES:
        notes.insert(0, f"This is rough: it rests on under {FEW_SUCCESSES} successes.")
    if is_koza and any(side.settings.ends_early for side in plan.sides):
        notes.insert(0, "This plans for E. Runs that are given up are judged on success effort.")
    needs = {"precision": plan.for_precision, "detect": plan.to_detect}
    absent = dict.fromkeys(("runs", "more", "seconds"))
    records = [
        {"aim": aim, "factor": getattr(aims, aim), **(asdict(need) if need else absent)}
        for aim, need in needs.items()
    ]
    done = " and ".join(f"{side.name} has {count(side.saved, 'run')}" for side in plan.sides)
    return Document(
        lead=(f"{done}.",),
        tables=[Table("", ["Aim", "Runs each", "More in all", "Time"], rows)],
        notes=notes,
        data={
            **analysis_data(analysis),
            "measure": aims.measure,
            "workers": plan.workers,
            "aims": records,
        },
        records=records,
    )


def _row(aim: str, need: RunsNeeded | None) -> list[str]:
    if need is None:
        return [aim, f"over {limits.RUNS:,}", ABSENT, ABSENT]
    return [aim, f"{need.runs:,}", f"{need.more:,}", duration(need.seconds)]
