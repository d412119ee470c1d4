"""A sweep as a whole."""

from gpengine.stats import Analysis
from gpengine.stats.measures import Measure
from sessions.analysis.confirmation import apparent_best, ranking_measure
from sessions.analysis.pooling import analyse_sweep
from sessions.analysis.sample import Sample
from sessions.exports.comparison import verdict_data
from sessions.exports.document import Document, Table, analysis_data, interval_data
from sessions.stored import Experiments
from sessions.wording.figures import amount, proportion, with_limits
from sessions.wording.sentences import STAND_INS, describe_analysis
from sessions.wording.verdict_text import describe_verdict, verdict_notes

COLUMNS = ["Pool", "Solved", "P", "Success effort"]
MEASURES = [measure for measure in Measure if measure is not Measure.EFFORT]


def sweep_document(
    experiments: Experiments, name: str, measure: Measure | str, analysis: Analysis
) -> Document:
    sweep = analyse_sweep(experiments, name, measure, analysis)
    questions = {"pool": sweep.against_baseline} if sweep.against_baseline else {}
    questions |= {f"trend in {key}": trend for key, trend in sweep.trends.items()}
    pools: list[Sample] = [
        side for each in questions.values() for side in (each.baseline, each.candidate)
    ]
    pools = pools if sweep.against_baseline else [sweep.whole, *pools]
    records = [
        {"question": question, "baseline": each.baseline.name, "candidate": each.candidate.name}
        | verdict_data(each, MEASURES)
        for question, each in questions.items()
    ]
    best = apparent_best(experiments, name, analysis)
    ranking = STAND_INS.get(ranking_measure(sweep.whole.members), "E")
    notes = [
        *(
            f"On the {key}: {' '.join(remarks)}"
            for key, each in questions.items()
            if (remarks := verdict_notes(each))
        ),
        "A pool takes equally many runs of each member, as if one were picked at random. A trend "
        "puts the highest third of a key's values against the lowest third.",
        *(
            [f"The apparent best, by {ranking}, is {best.name}. Confirm it on fresh seeds."]
            if best
            else []
        ),
        describe_analysis(analysis),
    ]
    return Document(
        lead=tuple(
            f"{question[0].upper()}{question[1:]}. {describe_verdict(each)}"
            for question, each in questions.items()
        ),
        tables=[Table("", COLUMNS, [_row(each, analysis) for each in pools])],
        notes=notes,
        data={
            **analysis_data(analysis),
            "members": [member.name for member in sweep.whole.members],
            "success_effort": interval_data(sweep.whole.summary(analysis).success_effort),
            "apparent_best": best.name if best else None,
            "comparisons": records,
        },
        records=records,
    )


def _row(pool: Sample, analysis: Analysis) -> list[str]:
    summary = pool.summary(analysis)
    solved = f"{summary.outcomes.successes}/{summary.outcomes.runs}"
    return [
        pool.name,
        solved,
        proportion(summary.proportion),
        with_limits(summary.success_effort, amount),
    ]
