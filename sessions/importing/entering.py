"""Adding other systems' runs to a session. A run that it already has is passed over."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from gpengine import Experiment, InputError, limits
from gpengine.experiment import DEFAULT_SEED, tidy_name
from gpengine.records import CODE, OUTCOME, FinishedRuns, Records
from gpengine.settings import SettingError
from sessions.importing.deap import looks_like_deap, read_deap
from sessions.importing.ecj import looks_like_ecj, read_ecj
from sessions.importing.log import UNNUMBERED
from sessions.importing.runs import Run, runs_in
from sessions.importing.table import read_table
from sessions.importing.terms import Terms
from sessions.reading.text import fault_in, read_text, stem_of
from sessions.session import Session
from sessions.storage.details import pack_runs
from sessions.storage.session_file import Arrival
from sessions.stored import StoredExperiment
from sessions.wording.figures import count

FORMATS = [(looks_like_deap, read_deap), (looks_like_ecj, read_ecj)]
NO_ENGINE = 0

Results = dict[str, list[Run]]  # By experiment.


def import_results(
    session: Session, files: Sequence[str | PathLike[str]], **terms: object
) -> dict[str, int]:
    """Return how many runs each experiment has gained."""
    checked = Terms.checked(terms)
    return enter_results(session, read_results(list(map(Path, files)), checked), checked)


def read_results(files: Sequence[Path], terms: Terms) -> Results:
    results: Results = {}
    for path in files:
        try:
            text = read_text(path)
            read = next((read for suits, read in FORMATS if suits(text)), read_table)
            runs = list(runs_in(read(text), terms))
        except InputError as error:
            raise SettingError(*fault_in(path, error)) from None
        if terms.name and len({run.experiment for run in runs}) > 1:
            raise SettingError("name", f"{path}: it holds several experiments, with their names")
        if len(runs) == 1 < len(files) and not (terms.name or runs[0].experiment):
            raise SettingError("name", f"{path}: it holds one run, so name the experiment")
        for run in runs:
            name = tidy_name(terms.name or run.experiment or stem_of(path))
            source = f" of {path.name}" if run.label.startswith(UNNUMBERED) else ""
            results.setdefault(name, []).append(run._replace(label=run.label + source))
    return results


def enter_results(session: Session, results: Results, terms: Terms) -> dict[str, int]:
    arrivals = plan_arrivals(session, results, terms)
    known = {stored.key: stored.settings.problem for stored in session.experiments.values()}
    session.enter(
        [it for it in arrivals if it.labels or it.stored.settings.problem != known[it.stored.key]]
    )
    return {each.stored.name: len(each.labels) for each in arrivals}


def describe_gains(session: Session, gains: Mapping[str, int]) -> str:
    lines = [f"{name}: {count(runs, 'new run')}" for name, runs in gains.items()]
    if any(session.experiments[name].has_unknown_error_scale for name in gains):
        lines.append("To compare errors with gptui's, import again with the error scale.")
    return "\n".join(lines)


def plan_arrivals(session: Session, results: Results, terms: Terms) -> list[Arrival]:
    names = session.experiments.keys() | results
    if len(names) > limits.EXPERIMENTS:
        raise SettingError("name", f"a session holds {limits.EXPERIMENTS:,} experiments at most")
    if terms.baseline and tidy_name(terms.baseline) not in names:
        raise SettingError("baseline", f'there is no experiment "{terms.baseline}"')
    return [_arrival(session, name, runs, terms) for name, runs in results.items()]


def _arrival(session: Session, name: str, runs: list[Run], terms: Terms) -> Arrival:
    settings = _settings(name, runs, terms)
    seed = settings.seed(DEFAULT_SEED)
    renamed = (each for each in session.experiments.values() if each.seed == seed)
    stored = session.experiments.get(name) or next(renamed, None)
    if stored:
        _check_alike(stored, settings, terms)
    else:
        stored = StoredExperiment(0, settings, seed, NO_ENGINE, extended=False, position=0)
    fresh = _not_yet_in(stored, session.labels(stored) if stored.key else {}, runs)
    numbers = range(stored.saved + 1, stored.saved + len(fresh) + 1)
    if numbers.stop - 1 > limits.RUNS:
        raise SettingError("name", f'"{name}" would pass the limit of {limits.RUNS:,} runs')
    outcomes = np.array([run.outcome for run in fresh], OUTCOME)
    outcomes["run"] = numbers
    finished = FinishedRuns(
        outcomes, [it.history for it in fresh], [np.zeros(0, CODE)] * len(fresh)
    )
    last = max(settings.generations, stored.settings.generations)
    if not terms.stopped_early and any(len(run.history) for run in fresh):
        _check_finished(name, np.concatenate([stored.runs, outcomes]), last)
    problem = stored.settings.problem
    if terms.error_scale and terms.error_scale != problem.error_scale:
        if fresh and stored.saved and problem.error_scale != "unknown":
            message = f'"{stored.name}" has errors that are a {problem.error_scale}'
            raise SettingError("error_scale", f"{message}; choose another name")
        problem = problem.model_copy(update={"error_scale": terms.error_scale})
    changes = {"runs": numbers.stop - 1, "generations": last, "problem": problem}
    settings = stored.settings.model_copy(update=changes)
    return Arrival(
        replace(stored, settings=settings, extended=stored.saved > 0 if fresh else stored.extended),
        (pack_runs(name, each) for each in [finished]),  # Packed only when they are saved.
        dict(zip((run.label for run in fresh), numbers, strict=True)),
    )


def _settings(name: str, runs: list[Run], terms: Terms) -> Experiment:
    if len({run.population for run in runs}) > 1:
        raise SettingError("population", f'the runs of "{name}" differ in it')
    problem = " ".join((terms.problem or "").lower().split()) or f"the problem of {name}"
    last = max(int(run.outcome["generation"]) for run in runs)
    return Experiment.checked(
        {
            "name": name,
            "problem": {
                "name": problem,
                "imported": terms.rule,
                "error_scale": terms.error_scale or "unknown",
            },
            "population": runs[0].population,
            "generations": last if terms.generations is None else terms.generations,
            "baseline": None if tidy_name(terms.baseline or "") == name else terms.baseline,
        }
    )


def _check_alike(stored: StoredExperiment, settings: Experiment, terms: Terms) -> None:
    if not stored.is_imported:
        raise SettingError("name", f'"{stored.name}" was run by gptui; choose another name')
    if stored.settings.population != settings.population:
        raise SettingError("population", f'"{stored.name}" has {stored.settings.population:,}')
    if (rule := stored.settings.problem.imported) != terms.rule:
        raise SettingError("solved", f'"{stored.name}" is {rule}; choose another name')
    if terms.problem and stored.settings.problem.name != settings.problem.name:
        raise SettingError("problem", f'"{stored.name}" has {stored.settings.problem.name}')


def _check_finished(name: str, outcomes: Records, last: int) -> None:
    """The log of a run that crashed, or is still going, must not count as a failure."""
    if (shortest := outcomes["generation"][~outcomes["solved"]].min(initial=last)) < last:
        message = f'a run of "{name}" ends unsolved at generation {shortest} of {last}'
        raise SettingError("stopped_early", f"{message}; leave it out, unless that was meant")


def _not_yet_in(stored: StoredExperiment, known: Mapping[str, int], runs: list[Run]) -> list[Run]:
    labels = (*known, *(run.label for run in runs))
    if len({it.partition(" of ")[2] for it in labels if it.startswith(UNNUMBERED)}) > 1:
        message = "would have two files with no run column, which could hold the same runs"
        raise SettingError("name", f'"{stored.name}" {message}; number the runs')
    fresh: dict[str, Run] = {}
    for run in runs:
        is_known = run.label in known
        earlier = (
            stored.runs[known[run.label] - 1]
            if is_known
            else fresh.setdefault(run.label, run).outcome
        )
        # As text, so that one NaN equals another. The first field is the run's number here.
        if repr(earlier.tolist()[1:]) != repr(run.outcome.tolist()[1:]):
            raise SettingError(
                "name",
                f'"{stored.name}" already has a run {run.label}, with other results; renumber the '
                "new runs, or choose another name",
            )
    return list(fresh.values())
