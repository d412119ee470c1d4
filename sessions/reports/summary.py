"""Every experiment's measures."""

from collections.abc import Mapping, Sequence
from typing import Any

from gpengine.sampling import sampled_generations
from gpengine.stats import Analysis, Effort, success_proportion
from gpengine.stats.effort import FEW_SUCCESSES
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import ABSENT, amount, proportion, with_limits
from sessions.wording.sentences import LIMITED_BY_RUNS, describe_analysis

MEASURES = ["P", "E", "j", "By j", "Success effort"]
KEY = "P is the share of runs solved, and E the least computational effort, at generation j."


def report_document(
    experiments: Mapping[str, StoredExperiment], analysis: Analysis, generations: Sequence[int] = ()
) -> Document:
    """With a column for P at each of the generations."""
    stored = list(experiments.values())
    records = [experiment_data(each, analysis) for each in stored]
    columns = ["Experiment", "Solved", *(f"P({each})" for each in generations), *MEASURES]
    return Document(
        tables=[Table("", columns, [_row(each, analysis, generations) for each in stored])],
        notes=_notes(stored, analysis),
        data={**analysis_data(analysis), "experiments": records},
        records=records,
    )


def _notes(samples: list[StoredExperiment], analysis: Analysis) -> list[str]:
    notes = [KEY, describe_analysis(analysis)]
    if any(each.summary(analysis).effort.rests_on_few for each in samples):
        notes.append(f"* E rests on under {FEW_SUCCESSES} successes.")
    if any(each.summary(analysis).effort.limited_by_runs for each in samples):
        notes.append(f"‡ E has its {LIMITED_BY_RUNS}.")
    if not all(each.finished for each in samples):
        notes.append("† Provisional: the planned runs are not all done.")
    return notes + [f"{it.name} stopped: {it.failure}" for it in samples if it.failure]


def experiment_data(stored: StoredExperiment, analysis: Analysis) -> dict[str, Any]:
    summary = stored.summary(analysis)
    outcomes, effort = summary.outcomes, summary.effort
    generations = sampled_generations(stored.settings.last_generation)
    is_sampled = len(generations) <= stored.settings.last_generation
    return {
        "name": stored.name,
        "runs": outcomes.runs,
        "planned_runs": stored.settings.runs,
        "provisional": not stored.finished,
        "failure": stored.failure or None,
        "successes": outcomes.successes,
        "successes_by_generation": outcomes.successes_by(generations).tolist(),
        "sampled_generations": generations.tolist() if is_sampled else [],
        "individuals": int(stored.runs["individuals"].sum()),
        "cpu_seconds": float(stored.runs["cpu_seconds"].sum()),
        "success_proportion": interval_data(summary.proportion),
        "effort": interval_data(effort),
        "success_effort": interval_data(summary.success_effort),
    }


def effort_marks(effort: Effort) -> str:
    return ("*" if effort.rests_on_few else "") + ("‡" if effort.limited_by_runs else "")


def _row(stored: StoredExperiment, analysis: Analysis, generations: Sequence[int]) -> list[str]:
    summary = stored.summary(analysis)
    effort, solved = summary.effort, summary.effort.estimate is not None
    return [
        stored.name,
        f"{summary.outcomes.successes}/{effort.runs}{'' if stored.finished else '†'}",
        *(
            proportion(success_proportion(summary.outcomes, each, confidence=analysis.confidence))
            if each <= stored.settings.last_generation
            else ABSENT
            for each in generations
        ),
        proportion(summary.proportion),
        with_limits(effort, amount) if solved else "no solution" if effort.runs else ABSENT,
        str(effort.generation) if solved else ABSENT,
        f"{effort.successes}{effort_marks(effort)}" if solved else ABSENT,
        with_limits(summary.success_effort, amount),
    ]
