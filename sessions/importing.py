"""Imports other systems' runs into a session. A run that it already has is skipped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from gpengine import Experiment, InputError, limits
from gpengine.records import CODE, OUTCOME, Array, FinishedRuns
from gpengine.schema.settings import SettingError
from gpengine.settings.common import DEFAULT_SEED, tidy_name
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import count
from sessions.readers.results.deap import looks_like_deap, read_deap
from sessions.readers.results.ecj import looks_like_ecj, read_ecj
from sessions.readers.results.log import UNNUMBERED
from sessions.readers.results.long_form import long_form_runs
from sessions.readers.results.options import ImportOptions
from sessions.readers.results.runs import Run, runs_in
from sessions.readers.results.table import read_table
from sessions.readers.sheet import key_of
from sessions.readers.text import fault_in, read_text, stem_of
from sessions.session import Session
from sessions.storage.packing import pack_runs
from sessions.storage.run_comparison import same_outcome
from sessions.storage.session_file import IncomingRuns

FORMATS = [(looks_like_deap, read_deap), (looks_like_ecj, read_ecj)]
NO_ENGINE = 0
MAX_LINES = 20

Results = dict[str, list[Run]]  # By experiment.


def import_results(
    session: Session, files: Sequence[str | PathLike[str]], **options: object
) -> dict[str, int]:
    """Import files of results, and return how many runs each experiment has gained.

    The options are the fields of `ImportOptions`.
    """
    checked = ImportOptions.checked(options)
    return save_results(session, read_results(list(map(Path, files)), checked), checked)


def read_results(files: Sequence[Path], options: ImportOptions) -> Results:
    """Read the files, each in the format that it looks like, and group their runs by experiment."""
    results: Results = {}
    for path in files:
        try:
            runs = _runs_of_file(path, options)
        except InputError as error:
            raise SettingError(*fault_in(path, error)) from None
        if len(runs) == 1 < len(files) and not (options.name or runs[0].experiment):
            raise SettingError("name", f"{path}: it holds one run, so name the experiment")
        for run in runs:
            name = tidy_name(run.experiment or stem_of(path))
            source = f" of {path.name}" if run.label.startswith(UNNUMBERED) else ""
            results.setdefault(name, []).append(run._replace(label=run.label + source))
    return results


def _runs_of_file(path: Path, options: ImportOptions) -> list[Run]:
    text = read_text(path)
    if options.result_column:
        return list(long_form_runs(text, options, stem_of(path)))
    read = next((read for looks_like, read in FORMATS if looks_like(text)), read_table)
    runs = list(runs_in(read(text), options))
    if options.name and len({run.experiment for run in runs}) > 1:
        raise SettingError("name", "it holds several experiments, with their names")
    return [run._replace(experiment=options.name) for run in runs] if options.name else runs


def save_results(session: Session, results: Results, options: ImportOptions) -> dict[str, int]:
    """Save the runs that are new, and return how many each experiment has gained."""
    incoming = plan_import(session, results, options)
    problems = {stored.key: stored.settings.problem for stored in session.experiments.values()}
    changed = [
        runs
        for runs in incoming
        if runs.labels or runs.stored.settings.problem != problems[runs.stored.key]
    ]
    session.insert_runs(changed)
    return {runs.stored.name: len(runs.labels) for runs in incoming}


def describe_gains(session: Session, gains: Mapping[str, int]) -> str:
    """Return a line for each experiment, with its number of new runs."""
    lines = [f"{name}: {count(runs, 'new run')}" for name, runs in gains.items()]
    if len(lines) > MAX_LINES:
        lines = [f"{count(len(gains), 'experiment')}: {count(sum(gains.values()), 'new run')}"]
    if any(session.experiments[name].has_unknown_error_scale for name in gains):
        lines.append("To compare errors with gptui's, import again with the error scale.")
    return "\n".join(lines)


def plan_import(session: Session, results: Results, options: ImportOptions) -> list[IncomingRuns]:
    """Check that the results can be imported, and return what would be saved. Nothing is."""
    names = session.experiments.keys() | results
    if len(names) > limits.EXPERIMENTS:
        raise SettingError("name", f"a session holds {limits.EXPERIMENTS:,} experiments at most")
    settings = [_settings(name, runs, options) for name, runs in results.items()]
    if options.result_column:
        settings = _with_baseline_method(session, settings, options.baseline)
    elif options.baseline and tidy_name(options.baseline) not in names:
        raise SettingError("baseline", f'there is no experiment "{options.baseline}"')
    by_seed = {stored.seed: stored for stored in reversed(session.experiments.values())}
    incoming = []
    for setup in settings:
        # One that has been renamed is known by its seed.
        stored = session.experiments.get(setup.name) or by_seed.get(setup.seed(DEFAULT_SEED))
        incoming.append(_incoming_runs(session, stored, setup, results[setup.name], options))
    return incoming


def _with_baseline_method(
    session: Session, settings: list[Experiment], method: str | None
) -> list[Experiment]:
    """Give each the baseline method's experiment on its problem. By default that is the first."""
    earlier = (stored.settings for stored in session.experiments.values() if stored.is_imported)
    baselines: dict[str, str] = {}
    for setup in (*earlier, *settings):
        if setup.sweep and (not method or setup.sweep == tidy_name(method)):
            baselines.setdefault(setup.problem.name, setup.name)
    if method and not baselines:
        raise SettingError("baseline", f'there is no method "{method}"')
    names = (baselines.get(setup.problem.name) for setup in settings)
    return [
        setup.model_copy(update={"baseline": None if name == setup.name else name})
        for setup, name in zip(settings, names, strict=True)
    ]


def _incoming_runs(
    session: Session,
    stored: StoredExperiment | None,
    settings: Experiment,
    runs: list[Run],
    options: ImportOptions,
) -> IncomingRuns:
    name, seed = settings.name, settings.seed(DEFAULT_SEED)
    if stored:
        _check_compatible(stored, settings, options)
    else:
        stored = StoredExperiment(0, settings, seed, NO_ENGINE, extended=False, position=0)
    fresh = _new_runs(stored, session.labels(stored) if stored.key else {}, runs)
    numbers = range(stored.saved + 1, stored.saved + len(fresh) + 1)
    if numbers.stop - 1 > limits.RUNS:
        raise SettingError("name", f'"{name}" would pass the limit of {limits.RUNS:,} runs')
    outcomes = np.array([run.outcome for run in fresh], OUTCOME)
    outcomes["run"] = numbers
    no_programs = [np.zeros(0, CODE)] * len(fresh)
    finished = FinishedRuns(outcomes, [run.history for run in fresh], no_programs)
    last = max(settings.last_generation, stored.settings.last_generation)
    if not options.stopped_early and any(len(run.history) for run in fresh):
        _check_finished(name, np.concatenate([stored.runs, outcomes]), last)
    problem = stored.settings.problem
    if options.error_scale and options.error_scale != problem.error_scale:
        if fresh and stored.saved and problem.error_scale != "unknown":
            message = f'"{stored.name}" has errors that are a {problem.error_scale}'
            raise SettingError("error_scale", f"{message}; choose another name")
        problem = problem.model_copy(update={"error_scale": options.error_scale})
    changes = {"runs": numbers.stop - 1, "generations": last, "problem": problem}
    settings = stored.settings.model_copy(update=changes)
    return IncomingRuns(
        replace(stored, settings=settings, extended=stored.saved > 0 if fresh else stored.extended),
        (pack_runs(settings, batch) for batch in [finished]),  # Packed only when they are saved.
        dict(zip((run.label for run in fresh), numbers, strict=True)),
    )


def _settings(name: str, runs: list[Run], options: ImportOptions) -> Experiment:
    if len({run.population for run in runs}) > 1:
        raise SettingError("population", f'the runs of "{name}" differ in it')
    problem = " ".join((options.problem or "").lower().split()) or f"the problem of {name}"
    scale: str = options.error_scale or "unknown"
    membership = runs[0].membership
    if membership:  # What was measured is part of the goal, so only like is compared with like.
        measured = f"{'minus ' if options.score else ''}{key_of(options.result_column or '')}"
        problem = f"{membership.values[0][1].lower()} ({measured})"
        scale = "score" if options.score else scale
    last = max(int(run.outcome["generation"]) for run in runs)
    return Experiment.checked(
        {
            "name": name,
            "problem": {
                "name": problem,
                "imported": options.rule,
                "error_scale": scale,
            },
            "membership": membership,
            "population": runs[0].population,
            "generations": last if options.generations is None else options.generations,
            "baseline": None if tidy_name(options.baseline or "") == name else options.baseline,
        }
    )


def _check_compatible(
    stored: StoredExperiment, settings: Experiment, options: ImportOptions
) -> None:
    if not stored.is_imported:
        raise SettingError("name", f'"{stored.name}" was run by gptui; choose another name')
    if stored.settings.population != settings.population:
        raise SettingError("population", f'"{stored.name}" has {stored.settings.population:,}')
    if (rule := stored.settings.problem.imported) != options.rule:
        raise SettingError("solved", f'"{stored.name}" is {rule}; choose another name')
    is_named = options.problem or options.result_column
    if is_named and stored.settings.problem.name != settings.problem.name:
        raise SettingError("problem", f'"{stored.name}" has {stored.settings.problem.name}')


def _check_finished(name: str, outcomes: Array, last: int) -> None:
    """The log of a run that crashed, or is still going, must not count as a failure."""
    if (shortest := outcomes["generation"][~outcomes["solved"]].min(initial=last)) < last:
        message = f'a run of "{name}" ends unsolved at generation {shortest} of {last}'
        raise SettingError("stopped_early", f"{message}; leave it out, unless that was meant")


def _new_runs(stored: StoredExperiment, known: Mapping[str, int], runs: list[Run]) -> list[Run]:
    """Return the runs whose labels are new. Refuse a known label with different results."""
    labels = (*known, *(run.label for run in runs))
    files = {label.partition(" of ")[2] for label in labels if label.startswith(UNNUMBERED)}
    if len(files) > 1:
        message = "would have two files with no run column, which could hold the same runs"
        raise SettingError("name", f'"{stored.name}" {message}; number the runs')
    fresh: dict[str, Run] = {}
    for run in runs:
        if run.label in known:
            earlier = stored.runs[known[run.label] - 1]
        else:
            earlier = fresh.setdefault(run.label, run).outcome
        if not same_outcome(earlier, run.outcome):
            raise SettingError(
                "name",
                f'"{stored.name}" already has a run {run.label}, with other results; renumber the '
                "new runs, or choose another name",
            )
    return list(fresh.values())
