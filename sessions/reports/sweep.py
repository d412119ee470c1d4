"""Reports a parameter sweep as a whole: its pooled verdict, its trends and its apparent best."""

from gpengine.stats import Analysis
from gpengine.stats.measures import Measure
from sessions.analysis.confirmation import apparent_best, ranking_measure
from sessions.analysis.sweep_analysis import PooledComparison, analyse_sweep
from sessions.experiments.sample import Sample
from sessions.experiments.stored import Experiments
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import amount, listed, percentage, proportion, ratio, with_limits
from sessions.reports.comparison import verdict_data
from sessions.studies.sweep import key_name
from sessions.wording.sentences import FALLBACK_MEASURE_NAMES, describe_analysis
from sessions.wording.verdicts import describe_verdict, verdict_notes

COLUMNS = ["Pool", "Solved", "P", "Success effort"]
MAX_OUTLIERS = 3
MEASURES = [measure for measure in Measure if measure is not Measure.EFFORT]


def sweep_document(
    experiments: Experiments, name: str, measure: Measure | str, analysis: Analysis
) -> Document:
    sweep = analyse_sweep(experiments, name, measure, analysis)
    questions = {"pool": sweep.against_baseline} if sweep.against_baseline else {}
    questions |= {f"trend in {key}": trend for key, trend in sweep.trends.items()}
    sides = (
        side
        for comparison in questions.values()
        for stratum in comparison.strata
        for side in stratum
    )
    pools = list({side.name: side for side in sides}.values())
    if not sweep.against_baseline:
        pools.insert(0, sweep.whole)
    records = [
        {
            "question": question,
            "baseline": comparison.baseline.name,
            "candidate": comparison.candidate.name,
        }
        | verdict_data(comparison, MEASURES)
        | {"strata": len(comparison.strata), "outliers": list(comparison.outliers)}
        for question, comparison in questions.items()
    ]
    optima = [
        f"The best {key_name(key)} lies between the ends: {low.candidate.name} beats both "
        f"{low.baseline.name} and {high.baseline.name}."
        for key, (low, high) in sweep.interior_optima.items()
    ]
    best = apparent_best(experiments, name, analysis)
    ranking = FALLBACK_MEASURE_NAMES[ranking_measure(sweep.whole.members, analysis)]
    notes = [
        f"On the {question}: {' '.join(remarks)}"
        for question, comparison in questions.items()
        if (remarks := verdict_notes(comparison))
    ]
    notes.append(
        "Members are compared with their own baselines, and the comparisons are combined. A trend "
        "puts the highest third of a key's values against the lowest third, among members that "
        "are alike in every other key."
    )
    if best:
        notes.append(f"The apparent best, by {ranking}, is {best.name}. Confirm it on fresh seeds.")
    notes.append(describe_analysis(analysis))
    return Document(
        lead=(
            *(_answer(question, comparison) for question, comparison in questions.items()),
            *optima,
        ),
        tables=[Table("", COLUMNS, [_row(pool, analysis) for pool in pools])],
        notes=notes,
        data={
            **analysis_data(analysis),
            "members": [member.name for member in sweep.whole.members],
            "success_effort": interval_data(sweep.whole.summary(analysis).success_effort),
            "apparent_best": best.name if best else None,
            "comparisons": records,
            "interior_optima": {
                key: low.candidate.name for key, (low, _) in sweep.interior_optima.items()
            },
        },
        records=records,
    )


def _answer(question: str, comparison: PooledComparison) -> str:
    answer = f"{question[0].upper()}{question[1:]}. {describe_verdict(comparison)}"
    if not (outliers := comparison.outliers):
        return answer
    form = percentage if comparison.verdict.measure.is_error else ratio
    named = [f"{name} has {with_limits(interval, form)}" for name, interval in outliers.items()]
    if len(named) > MAX_OUTLIERS:
        named[MAX_OUTLIERS:] = [f"{len(named) - MAX_OUTLIERS:,} more differ"]
    return f"{answer} The members disagree: {listed(named)}."


def _row(pool: Sample, analysis: Analysis) -> list[str]:
    summary = pool.summary(analysis)
    solved = f"{summary.outcomes.successes}/{summary.outcomes.runs}"
    return [
        pool.name,
        solved,
        proportion(summary.proportion),
        with_limits(summary.success_effort, amount),
    ]
