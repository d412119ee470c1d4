"""Reads results in long form: a row for each method, problem and seed, with one figure."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import category, normalize

import numpy as np

from gpengine import limits
from gpengine.records import HISTORY, OUTCOME, Array, unknown
from gpengine.schema.settings import SettingError
from gpengine.settings.membership import Membership
from sessions.readers.results.log import UNNUMBERED, Log
from sessions.readers.results.options import ImportOptions
from sessions.readers.results.runs import Run
from sessions.readers.results.table import HEADINGS, label_of
from sessions.readers.sheet import Sheet, key_of
from sessions.readers.text import LineError

# The headings that each column may have, in order of preference.
ROLES = {
    "method": ["method", "algorithm", "variant", "approach", "system", "model"],
    "problem": ["problem", "dataset", "benchmark", "task", "function", "instance", "data"],
    "run": ["seed", "run", *HEADINGS["run"].split(), "random_state", "fold", "split"],
    "individuals": ["evaluations", "individuals"],
    "best_size": ["size", "model_size", "best_size"],
}
LABELS = ("method", "problem", "run")
NO_HISTORY = np.zeros(0, HISTORY)


class _Spellings(dict[tuple[str, str], str]):
    """Each label as it was first written, since GP and gp are one method."""

    def first_of(self, line: int, role: str, label: str) -> str:
        if (role, label) not in self:
            words = " ".join(label.split())
            if any(category(letter) == "Cc" for letter in words):
                raise LineError(line, f"its {role} has a control character")
            self[role, label] = self.setdefault((role, normalize("NFKC", words).casefold()), words)
        return self[role, label]


def long_form_runs(text: str, options: ImportOptions, stem: str) -> Iterator[Run]:
    """Yield a run for each row. `stem` is the file's name, for a table of one method or problem."""
    sheet = Sheet(text, limits.RUNS)
    columns = _columns_by_role(sheet, options)
    numeric = {role: column for role, column in columns.items() if role not in LABELS}
    labels: list[list[str]] = []
    defaults = {"method": options.name or stem, "problem": options.problem or stem, "run": ""}

    spellings = _Spellings()

    def rows() -> Iterator[tuple[int, list[float]]]:
        for line, cells in sheet.rows():
            given = {
                it: label_of(cells[columns[it]], it == "run") for it in LABELS if it in columns
            }
            if empty := next((role for role, label in given.items() if not label), None):
                raise LineError(
                    line, f'column "{sheet.columns[columns[empty]]}" has a missing value'
                )
            labels.append([spellings.first_of(line, *it) for it in (defaults | given).items()])
            yield line, sheet.numbers_or_gaps((line, cells), list(numeric.values()))

    log = Log.of_numbers(rows(), list(numeric))
    outcomes, seen = _outcomes(log, options), Counter[tuple[str, ...]]()
    for line, (method, problem, run), outcome in zip(
        log.lines.tolist(), labels, outcomes, strict=True
    ):
        seen[method, problem, run] += 1
        if run and seen[method, problem, run] > 1:
            raise LineError(line, f'repeats seed {run} of "{method}" on "{problem}"')
        name, place = _membership(method, problem)
        label = run or f"{UNNUMBERED}{seen[method, problem, run]}"
        yield Run(name, label, 1, outcome, NO_HISTORY, place)


def _columns_by_role(sheet: Sheet, options: ImportOptions) -> dict[str, int]:
    columns = {"result": sheet.find(options.result_column or "")}
    keys = {key_of(heading) for n, heading in enumerate(sheet.columns) if n != columns["result"]}
    for role, headings in ROLES.items():
        if heading := next((heading for heading in headings if key_of(heading) in keys), None):
            columns[role] = sheet.find(heading)
    for role, key in (("method", "name"), ("problem", "problem")):
        if role in columns and getattr(options, key):
            raise SettingError(key, f"the file has a column that names each row's {role}")
        # A column under some other heading would merge its methods or problems without a word.
        has_spare_columns = len(sheet.columns) > len(columns)
        if role not in columns and not getattr(options, key) and has_spare_columns:
            wanted = ", ".join(ROLES[role][:2])
            raise SettingError(
                key, f"has no column called {wanted} or the like; name its one {role}"
            )
    return columns


def _outcomes(log: Log, options: ImportOptions) -> Array:
    results, worst = log.columns["result"], "-inf" if options.score else "inf"
    log.require(
        ~np.isnan(results),
        f'column "{options.result_column}" has a missing value; for a failed run, write {worst}',
    )
    outcomes = unknown(OUTCOME, len(results))
    outcomes["best_fitness"] = 0.0 - results if options.score else results
    outcomes["solved"] = options.is_solved(results) if options.solved else False
    costs = log.columns.get("individuals", np.ones(len(results)))
    log.require((costs >= 1) & (costs < 2**53), "the evaluations must be a number from 1")
    for cost in ("individuals", "adjusted", "goal_only"):
        outcomes[cost] = costs.round()
    sizes = log.columns.get("best_size", np.full(len(results), np.nan))
    outcomes["best_size"] = np.where((sizes >= 0) & (sizes < 2**31), sizes.round(), -1)
    return outcomes


@lru_cache(maxsize=limits.EXPERIMENTS)
def _membership(method: str, problem: str) -> tuple[str, Membership]:
    place = Membership(sweep=method, values=(("problem", problem),))
    return place.name, place
