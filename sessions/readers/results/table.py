"""Reads a CSV file of results, with a row for each run or for each generation of each run."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gpengine import limits
from gpengine.records import MEASURES, Array
from gpengine.schema.settings import SettingError
from gpengine.settings.common import tidy_name
from sessions.readers.results.log import UNNUMBERED, Log
from sessions.readers.sheet import Sheet, key_of
from sessions.readers.text import LineError

MAX_LABELS = {"experiment": limits.EXPERIMENTS, "run": limits.RUNS}
# Each column's other names.
HEADINGS = {
    "experiment": "",
    "run": "run_id run_number seed trial rep replicate repetition job",
    "generation": "gen generations last_generation",
    "success": "solved",
    "population": "population_size pop_size",
    "individuals": "",
    "adjusted": "",
    "goal_only": "",
    "best_fitness": "fitness best error best_error",
    "least_fitness": "min",
    "greatest_fitness": "max",
    "mean_fitness": "avg mean",
    "fitness_variance": "",
    "best_hits": "hits",
    "mean_hits": "",
    "best_size": "size",
    "mean_size": "",
    "best_test_error": "test_error",
} | dict.fromkeys(MEASURES[1:], "")


def read_table(text: str) -> Log:
    sheet = Sheet(text, limits.RESULT_ROWS)
    indexes = _column_indexes(sheet)
    texts: dict[str, list[str]] = {key: [] for key in ("experiment", "run") if key in indexes}
    numeric = {key: index for key, index in indexes.items() if key not in texts}
    sheet.check_cells(len(numeric))

    def rows() -> Iterator[tuple[int, list[float]]]:
        wanted = list(numeric.values())
        seen: dict[str, dict[str, str]] = {key: {} for key in texts}  # One copy of each label.
        for row in sheet.rows():
            line, cells = row
            for key, column in texts.items():
                if not (label := label_of(cells[indexes[key]], key == "run")):
                    raise LineError(line, f'column "{key}" has a missing value')
                column.append(seen[key].setdefault(label, label))
                limits.check_so_far(len(seen[key]), MAX_LABELS[key], f"{key}s")
            yield line, sheet.numbers_or_gaps(row, wanted)

    log = Log.of_numbers(rows(), list(numeric))
    log.experiments, log.runs = texts.get("experiment", ()), texts.get("run", ())
    if not (log.runs or _counts_generations(log.columns["generation"])):
        limits.check(len(log.lines), limits.RUNS, "runs")
        log.runs = [f"{UNNUMBERED}{number + 1}" for number in range(len(log.lines))]
    return log


@lru_cache(maxsize=1024)
def label_of(cell: str, is_number: bool) -> str:
    """Return a run's or an experiment's label, without the ' or .0 that a spreadsheet adds."""
    label = tidy_name(cell).removeprefix("'")
    return label.removesuffix(".0") if is_number else label


def _counts_generations(column: Array) -> bool:
    """Whether it counts up from the start again and again, as no list of last generations would."""
    steps_up, starts = np.diff(column) == 1, column[1:] == column[0]
    return bool(column[0] <= 1 and steps_up.any() and (steps_up | starts).all())


def _column_indexes(sheet: Sheet) -> dict[str, int]:
    keys, indexes = [key_of(heading) for heading in sheet.columns], {}
    for name, synonyms in HEADINGS.items():
        if found := [heading for heading in (name, *synonyms.split()) if key_of(heading) in keys]:
            indexes[name] = sheet.find(found[0])
    if "generation" not in indexes:
        raise SettingError(
            "error",
            "has no column called generation, and is not an ECJ statistics file or a DEAP logbook; "
            "if it is a table of final results, name their column",
        )
    return indexes
