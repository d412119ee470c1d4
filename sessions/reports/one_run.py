"""Reports one run: how it ended, its history, and its best program."""

from itertools import islice
from typing import Any

from gpengine.records import MEASURES, Array, is_known
from gpengine.representations.tree.notation import Prefix, as_diagram, as_formula
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, finite
from sessions.formats.numbers import ABSENT, Format, amount, brief, count, precise, r_squared
from sessions.models.model import Model, best_model
from sessions.reports.by_generation import evenly_spaced
from sessions.session import Session
from sessions.storage.packing import FrontProgram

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


def describe_fit(stored: StoredExperiment, run: int) -> str:
    """Give a run's R² and RMSE beside a linear fit's, or nothing if it has none."""
    outcome, sentences = stored.outcome_of(run), []
    for name, key in (("Training", "train"), ("Test", "test")):
        if is_known(fit := outcome[f"{key}_r2"]):
            linear = outcome[f"linear_{key}_r2"]
            beside = f" (linear {r_squared(linear)})" if is_known(linear) else ""
            rmse = figure(outcome[f"{key}_rmse"], amount)
            sentences.append(f"{name} R² {r_squared(fit)}{beside}, RMSE {rmse}.")
    return " ".join(sentences)


def regression_model(session: Session, stored: StoredExperiment, run: int) -> Model | None:
    is_regression = stored.settings.problem.definition.has_real_numbers
    return best_model(session, stored.name, run) if is_regression else None


def run_document(session: Session, name: str, run: int) -> Document:
    stored, details = session.experiments[name], session.details(name, run)
    fields, trees = details.history.dtype.names or (), details.program.branches
    records: list[dict[str, Any]] = [
        {"generation": None} | dict(zip(fields, map(finite, entry), strict=True))
        for entry in details.history.tolist()
    ]
    model = regression_model(session, stored, run)
    formulas = {branch: as_formula(tree) for branch, tree in trees.items()}
    front = [_front_record(stored, member, model) for member in details.front]
    tables = [
        _front_table(front),
        _history_table(stored, details.history),
        Table("As an expression", ["Branch", ""], list(map(list, formulas.items())), is_text=True),
        *(_tree_table(branch, tree) for branch, tree in trees.items()),
    ]
    data = {"experiment": name, "run": run, "seed": stored.seed, "program": details.program.trees}
    if model:
        data |= {"formula": model.formula, "latex": model.latex}
        data |= {measure: finite(float(stored.outcome_of(run)[measure])) for measure in MEASURES}
    origin = f"Its seed is {stored.seed}, with run number {run}."
    lead = describe_run(stored, run), describe_fit(stored, run), model.equation if model else None
    return Document(
        lead=tuple(filter(None, lead)),
        tables=[table for table in tables if table.rows],
        notes=["It was imported." if stored.is_imported else origin],
        data=data | {"formulas": formulas, "front": front, "history": records},
        records=records,
    )


def _history_table(stored: StoredExperiment, history: Array) -> Table:
    shown = history.copy()
    for key in ("best_fitness", "mean_fitness"):
        shown[key] *= stored.error_factor
    rows = [
        [str(entry["generation"]), str(entry["stage"] + 1)]
        + [figure(entry[key], precise) for key in HISTORY_COLUMNS]
        for entry in evenly_spaced(list(shown))
    ]
    return Table("History", ["Generation", "Stage", *HISTORY_COLUMNS.values()], rows)


def _front_record(
    stored: StoredExperiment, member: FrontProgram, model: Model | None
) -> dict[str, Any]:
    simplified = model and model.with_program(member.program)
    return {
        "size": member.size,
        "error": finite(member.fitness * stored.error_factor),
        "test_error": finite(member.test_error),
        "formula": simplified and simplified.formula,
        "text": (simplified and simplified.equation) or str(member.program),
    }


def _front_table(front: list[dict[str, Any]]) -> Table:
    title, rows = "Pareto front, with the training and any test error", []
    for member in front:
        errors = [member[key] for key in ("error", "test_error") if member[key] is not None]
        rows.append([f"{member['size']:,}: {', '.join(map(amount, errors))}", member["text"]])
    return Table(title, ["Size: errors", "Program"], rows, is_text=True)


def _tree_table(branch: str, tree: Prefix) -> Table:
    lines = list(islice(as_diagram(tree), MAX_TREE_LINES + 1))
    if len(lines) > MAX_TREE_LINES:
        lines[-1] = "… the expression has the rest"
    return Table("", [f"{branch}, as a tree"], [["\n".join(lines)]], is_drawing=True)
