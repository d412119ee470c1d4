"""Reports the main measures of many experiments, with a row for each."""

from collections.abc import Mapping, Sequence
from typing import Any

from gpengine.sampling import sampled_generations
from gpengine.stats import Analysis, Effort, success_proportion
from gpengine.stats.effort import FEW_SUCCESSES
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import ABSENT, amount, proportion, with_limits
from sessions.reports.errors import error_data, errors_table, has_measure, leads_with_errors
from sessions.wording.sentences import LIMITED_BY_RUNS, describe_analysis

MEASURES = ["P", "E", "j", "By j", "Success effort"]
KEY = "P is the share of runs solved, and E the least computational effort, at generation j."


def report_document(
    experiments: Mapping[str, StoredExperiment], analysis: Analysis, generations: Sequence[int] = ()
) -> Document:
    """Return the summary table, with a column for the success proportion at each generation."""
    samples = list(experiments.values())
    records = [experiment_data(stored, analysis) for stored in samples]
    columns = [
        "Experiment",
        "Solved",
        *(f"P({generation})" for generation in generations),
        *MEASURES,
    ]
    tables = [Table("", columns, [_row(stored, analysis, generations) for stored in samples])]
    if leads_with_errors(samples):
        tables.insert(0, errors_table(samples, analysis))
    elif any(has_measure(stored, "train_r2") for stored in samples):
        tables.append(errors_table(samples, analysis))
    return Document(
        tables=tables,
        notes=_notes(samples, analysis),
        data={**analysis_data(analysis), "experiments": records},
        records=records,
    )


def _notes(samples: list[StoredExperiment], analysis: Analysis) -> list[str]:
    notes = [KEY, describe_analysis(analysis)]
    if any(stored.summary(analysis).effort.rests_on_few for stored in samples):
        notes.append(f"* E rests on under {FEW_SUCCESSES} successes.")
    if any(stored.summary(analysis).effort.limited_by_runs for stored in samples):
        notes.append(f"‡ E has its {LIMITED_BY_RUNS}.")
    if not all(stored.finished for stored in samples):
        notes.append("† Provisional: the planned runs are not all done.")
    return notes + [
        f"{stored.name} stopped: {stored.failure}" for stored in samples if stored.failure
    ]


def experiment_data(stored: StoredExperiment, analysis: Analysis) -> dict[str, Any]:
    """Return an experiment's counts and main measures, ready for JSON."""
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
        **error_data(stored, analysis),
    }


def effort_marks(effort: Effort) -> str:
    """Return E's footnote marks: * for few successes, and ‡ if the number of runs limits it."""
    return ("*" if effort.rests_on_few else "") + ("‡" if effort.limited_by_runs else "")


def _row(stored: StoredExperiment, analysis: Analysis, generations: Sequence[int]) -> list[str]:
    summary = stored.summary(analysis)
    outcomes, effort = summary.outcomes, summary.effort
    cells = [stored.name, f"{outcomes.successes}/{effort.runs}{'' if stored.finished else '†'}"]
    for generation in generations:
        if generation <= stored.settings.last_generation:
            solved = success_proportion(outcomes, generation, confidence=analysis.confidence)
            cells.append(proportion(solved))
        else:
            cells.append(ABSENT)
    cells.append(proportion(summary.proportion))
    if effort.estimate is None:
        cells += ["no solution" if effort.runs else ABSENT, ABSENT, ABSENT]
    else:
        successes = f"{effort.successes}{effort_marks(effort)}"
        cells += [with_limits(effort, amount), str(effort.generation), successes]
    return [*cells, with_limits(summary.success_effort, amount)]
