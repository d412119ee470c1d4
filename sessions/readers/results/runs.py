"""Splits a `Log` into runs, each with an outcome and, if the log has generations, a history."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gpengine import limits
from gpengine.records import HISTORY, OUTCOME, Array, interpolated_costs, unknown
from gpengine.schema.settings import SettingError
from gpengine.settings.membership import Membership
from sessions.readers.results.log import UNNUMBERED, Log
from sessions.readers.results.options import ImportOptions
from sessions.readers.text import LineError

INTEGER_RANGES = {
    "generation": range(limits.GENERATIONS + 1),
    "population": range(1, limits.POPULATION + 1),
    "success": range(2),
    **dict.fromkeys(["individuals", "goal_only"], range(1, 2**53)),
    **dict.fromkeys(["best_hits", "best_size"], range(2**31)),
}

Groups = dict[tuple[str, str], list[int]]  # The rows of each run, by its experiment and label.


class Run(NamedTuple):
    """One imported run. Its label identifies it within its experiment."""

    experiment: str  # Empty if the file does not say.
    label: str
    population: int
    outcome: Any
    history: Array
    membership: Membership | None = None  # For a table in long form: its method and its problem.


def runs_in(log: Log, options: ImportOptions) -> Iterator[Run]:
    """Check a log and yield its runs. The log's columns are altered and added to."""
    as_written = np.column_stack(list(log.columns.values()))
    _add_success(log, options)
    _add_costs(log, options)
    _check_missing_values(log)
    groups, columns = _rows_of_runs(log), log.columns
    by_generation = not log.runs or any(len(rows) > 1 for rows in groups.values())
    if log.runs and log.runs[0].startswith(UNNUMBERED):
        is_cut_off = (columns["generation"] <= 1) & (columns["success"] == 0)
        is_cut_off &= columns["generation"] < columns["generation"].max()
        log.require(
            ~is_cut_off, "looks like one generation of a run, so a column must be called run"
        )
    if not log.runs:  # With no number, a run is known by all that its file says of it.
        groups = _label_by_content(groups, as_written)
    last_rows = []
    for rows in groups.values():
        if by_generation:
            _check_generations(log, rows)
            successes = (index for index, row in enumerate(rows) if columns["success"][row])
            first_success = next(successes, len(rows))
            del rows[first_success + 1 :]  # A run ends at its first success.
        last_rows.append(rows[-1])
    outcomes = _records(OUTCOME, {key: values[last_rows] for key, values in columns.items()})
    outcomes["solved"] = columns["success"][last_rows]
    entries = _records(HISTORY, columns)
    for ((experiment, label), rows), outcome in zip(groups.items(), outcomes, strict=True):
        history = entries[rows if by_generation else []]
        if by_generation:
            outcome["best_fitness"] = history["best_fitness"].min()
            if (np.diff(history["individuals"]) <= 0).any():  # They are not running totals.
                population = int(columns["population"][rows[0]])
                history["individuals"] = interpolated_costs(
                    len(rows), population, outcome["individuals"]
                )
            outcome["best_hits"] = history["best_hits"].max()
        yield Run(experiment, label, int(columns["population"][rows[0]]), outcome, history)


def _add_success(log: Log, options: ImportOptions) -> None:
    """Add the `success` column if it is missing, and convert every fitness to an error."""
    columns, is_higher = log.columns, options.higher_is_better
    if "success" not in columns and not options.solved:
        raise SettingError("solved", "say what counts as solved, such as <=0.01 or >=1")
    if log.is_higher_better and not is_higher:
        raise SettingError("solved", "in this format a higher fitness is better, so use >=")
    if is_higher and options.problem and not options.fitness:
        raise SettingError("fitness", "say adjusted or raw, so that errors can be compared")
    if options.fitness and not is_higher:
        raise SettingError("fitness", "applies only where solved has >=")
    best = columns.get("greatest_fitness" if is_higher else "least_fitness")
    if options.solved and (best := columns.get("best_fitness", best)) is None:
        raise SettingError("solved", "the file has no column of best fitness to apply it to")
    if options.solved and best is not None:
        log.require(~np.isnan(best), "the best fitness has a missing value")
        success = columns.setdefault("success", options.is_solved(best).astype(float))
        log.require(
            success == options.is_solved(best), f"its success does not go with {options.solved}"
        )
        if options.fitness == "adjusted":
            log.require((best >= 0) & (best <= 1), "an adjusted fitness is from 0 to 1")
        columns["best_fitness"] = options.as_errors(best)
    if is_higher:  # A mean fitness does not give the mean error.
        for key in ("mean_fitness", "fitness_variance"):
            columns.pop(key, None)
    elif "best_fitness" in columns and not options.solved:
        _check_direction(log)


def _check_direction(log: Log) -> None:
    best, solved = log.columns["best_fitness"], log.columns["success"] == 1
    known = ~np.isnan(best)
    sides = best[known & solved], best[known & ~solved]
    if all(map(len, sides)) and np.median(sides[0]) > np.median(sides[1]):
        raise SettingError("solved", "a higher fitness seems to be better; say so, as in >=1")


def _add_costs(log: Log, options: ImportOptions) -> None:
    """Number the generations from 0, fill in the population and the costs, and check them."""
    columns = log.columns
    generation = columns["generation"] - options.counts_from
    if options.generations is not None:  # People leave it empty for a run that failed.
        generation[np.isnan(generation) & (columns["success"] == 0)] = options.generations
        log.require(
            ~(generation > options.generations), f"goes past generation {options.generations}"
        )
    columns["generation"] = generation
    if "population" not in columns and not options.population:
        raise SettingError("population", "the file does not say it, so give it")
    population = columns.setdefault("population", np.full(len(generation), options.population))
    if options.population:
        log.require(
            population == options.population, f"its population is not {options.population:,}"
        )
    columns.setdefault("individuals", (generation + 1) * population)
    for cost in ("adjusted", "goal_only"):
        columns.setdefault(cost, columns["individuals"])
    for key in (name for name in INTEGER_RANGES if name in columns):
        values, allowed = columns[key], INTEGER_RANGES[key]
        is_missing = np.isnan(values)
        log.require(~is_missing | key.startswith("best_"), f'column "{key}" has a missing value')
        is_allowed = (values >= allowed[0]) & (values <= allowed[-1]) & (values == values.round())
        message = f"{key} must be a whole number from {allowed[0]} to {allowed[-1]:,}"
        log.require(is_allowed | is_missing, message)
    log.require(
        np.isfinite(columns["adjusted"]) & (columns["adjusted"] > 0), "adjusted must be above 0"
    )


def _check_missing_values(log: Log) -> None:
    """An experiment has a value in each row of a column, or in none."""
    # An array of the names would give each row the room of the longest.
    numbers = {name: number for number, name in enumerate(set(log.experiments))}
    experiment_of_row = np.zeros(len(log.lines), np.int64)
    experiment_of_row[: len(log.experiments)] = [numbers[name] for name in log.experiments]
    for key, values in log.columns.items():
        is_given = ~np.isnan(values)
        has_any = np.bincount(experiment_of_row, is_given) > 0
        log.require(is_given | ~has_any[experiment_of_row], f'column "{key}" has a missing value')


def _rows_of_runs(log: Log) -> Groups:
    generation = log.columns["generation"]
    labels = log.runs or np.cumsum(np.diff(generation, prepend=np.inf) <= 0)
    experiments = log.experiments or [""] * len(labels)
    groups = defaultdict(list)
    for row in map(int, np.argsort(generation, kind="stable")):
        groups[experiments[row], str(labels[row])].append(row)
        limits.check_so_far(len(groups), limits.RUNS, "runs")
    return dict(sorted(groups.items(), key=lambda group: min(group[1])))


def _label_by_content(groups: Groups, values: Array) -> Groups:
    seen, named = Counter[str](), {}
    for (experiment, _), rows in groups.items():
        digest = hashlib.sha256(values[rows].tobytes()).hexdigest()[:16]
        seen[digest] += 1
        named[experiment, f"{digest}-{seen[digest]}"] = rows
    return named


def _check_generations(log: Log, rows: list[int]) -> None:
    generations = log.columns["generation"][rows]
    wrong = np.flatnonzero(generations != np.arange(len(rows)))
    if len(wrong):
        line, expected = int(log.lines[rows[wrong[0]]]), int(wrong[0])
        if generations[0] == 1:
            raise SettingError("counts_from", f"line {line:,}: a run starts at generation 1")
        fault = "has a run twice" if generations[expected] < expected else "skips a generation"
        raise LineError(line, f"{fault}; a run has one row, or one for each generation from 0")


def _records(dtype: np.dtype[Any], columns: dict[str, Array]) -> Array:
    records = unknown(dtype, len(columns["generation"]))
    for field in set(columns).intersection(dtype.names or ()):
        is_given = ~np.isnan(columns[field])
        with np.errstate(over="ignore"):
            records[field][is_given] = columns[field][is_given]
    return records
