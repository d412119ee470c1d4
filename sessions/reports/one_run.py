"""Reports one run: how it ended, its history, and its best program."""

from itertools import islice
from typing import Any

from gpengine.records import is_known
from gpengine.representations.tree.notation import Prefix, as_diagram, as_formula
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, finite
from sessions.formats.numbers import ABSENT, Format, amount, brief, count, precise
from sessions.reports.by_generation import evenly_spaced
from sessions.session import Session

MAX_TREE_LINES = 400
HISTORY_COLUMNS = {
    "best_fitness": "Least error",
    "mean_fitness": "Mean error",
    "best_hits": "Most hits",
    "mean_size": "Mean size",
}


def figure(value: Any, form: Format = brief) -> str:
    """Format one value of a run's record, which may be unknown."""
    if not is_known(value):
        return ABSENT
    return form(value) if value.dtype.kind == "f" else f"{value:,}"


def describe_run(stored: StoredExperiment, run: int) -> str:
    """Say in a sentence or two how a run ended."""
    outcome = stored.outcome_of(run)
    ending = "was solved in" if outcome["solved"] else "ended unsolved after"
    tested = f", test error {amount(outcome['best_test_error'])}" if stored.has_test_set else ""
    if stored.is_imported:
        is_error_known = stored.knows("best_fitness")
        error = f", with error {figure(outcome['best_fitness'])}" if is_error_known else ""
        return f"Run {run} of {stored.name} {ending} generation {outcome['generation']}{error}."
    size = count(outcome["best_size"], "node")
    error = brief(outcome["best_fitness"] * stored.error_factor)
    return (
        f"Run {run} of {stored.name} {ending} generation {outcome['generation']}. Its best program "
        f"has {size} and error {error}{tested}."
    )


def run_document(session: Session, name: str, run: int) -> Document:
    stored, details = session.experiments[name], session.details(name, run)
    fields, trees = details.history.dtype.names or (), details.program.branches
    records: list[dict[str, Any]] = [
        {"generation": None} | dict(zip(fields, map(finite, entry), strict=True))
        for entry in details.history.tolist()
    ]
    shown = details.history.copy()
    for key in ("best_fitness", "mean_fitness"):
        shown[key] *= stored.error_factor
    rows = [
        [str(entry["generation"]), str(entry["stage"] + 1)]
        + [figure(entry[key], precise) for key in HISTORY_COLUMNS]
        for entry in evenly_spaced(list(shown))
    ]
    formulas = {branch: as_formula(tree) for branch, tree in trees.items()}
    tables = [
        Table("History", ["Generation", "Stage", *HISTORY_COLUMNS.values()], rows),
        Table("As an expression", ["Branch", ""], list(map(list, formulas.items())), is_text=True),
        *(_tree_table(branch, tree) for branch, tree in trees.items()),
    ]
    origin = f"Its seed is {stored.seed}, with run number {run}."
    return Document(
        lead=(describe_run(stored, run),),
        tables=[table for table in tables if table.rows],
        notes=["It was imported." if stored.is_imported else origin],
        data={"experiment": name, "run": run, "seed": stored.seed, "program": details.program.trees}
        | {"formulas": formulas, "history": records},
        records=records,
    )


def _tree_table(branch: str, tree: Prefix) -> Table:
    lines = list(islice(as_diagram(tree), MAX_TREE_LINES + 1))
    if len(lines) > MAX_TREE_LINES:
        lines[-1] = "… the expression has the rest"
    return Table("", [f"{branch}, as a tree"], [["\n".join(lines)]], is_drawing=True)
