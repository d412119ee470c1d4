"""The Runs view: a table of one experiment's runs, and the selected run's best program."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rich.text import Text

from gpengine.representations.tree.notation import as_formula
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import Format, amount, brief, r_squared
from sessions.formats.text_fitting import fitted
from sessions.plots import PLOTS
from sessions.plots.text.render import as_text
from sessions.reports.errors import has_measure
from sessions.reports.one_run import (
    describe_fit,
    describe_run,
    figure,
    regression_model,
    run_document,
)
from tui.views.page import Column, Page, Row, ViewState, lines

# The field of a run to sort by, for each label.
ORDERS = {
    "run number": "run",
    "error": "best_fitness",
    "last generation": "generation",
    "size": "best_size",
    "test error": "best_test_error",
}


class RunColumn(NamedTuple):
    width: int
    field: str  # Of an outcome.
    form: Format = brief


COLUMNS = {
    "Run": RunColumn(9, "run"),
    "Solved": RunColumn(6, "solved"),
    "Gen.": RunColumn(6, "generation"),
    "Individuals": RunColumn(11, "individuals"),
    "Adjusted": RunColumn(8, "adjusted", amount),
    "Error": RunColumn(8, "best_fitness"),
    "Hits": RunColumn(7, "best_hits"),
    "Size": RunColumn(7, "best_size"),
    "Test": RunColumn(8, "best_test_error", amount),
    "Train R²": RunColumn(8, "train_r2", r_squared),
    "Test R²": RunColumn(8, "test_r2", r_squared),
}
WIDE = 140  # From this width, the run's history is plotted beside the table.


def runs_page(state: ViewState) -> Page:
    stored, options = state.selected, state.options
    if not len(stored.runs):
        return Page(Text(f"\n{stored.name} has no finished runs yet. ← and → go to the others."))
    label, field = list(ORDERS.items())[options.run_order]
    order = np.argsort(stored.runs[field], kind="stable")
    run = min(options.run, len(order))
    scope = replace(state.scope([stored.name]), run=run)
    headings = _headings(stored)
    columns = [Column(heading, COLUMNS[heading].width, right=True) for heading in headings]
    details = state.session.details(stored.name, run)
    trees = details.program.branches
    max_length = options.width * options.height // 20
    # The output trees come last in a program, and matter most.
    formulas = [
        f"{name} = {_truncate(as_formula(trees[name]), max_length)}" for name in reversed(trees)
    ]
    if (model := regression_model(state.session, stored, run)) and model.equation:
        formulas = [_truncate(model.equation, 4 * max_length)]

    def draw_history(width: int, height: int) -> list[Text]:
        return as_text(PLOTS["run"](scope), width, height)

    return Page(
        caption=Text.assemble(
            ("← ", "dim"),
            (fitted(stored.name, options.width - 44), "bold"),
            (" →", "dim"),
            f"  {stored.runs['solved'].sum():,}/{len(order):,} solved; by {label}",
        ),
        columns=columns,
        rows=len(order),
        selected_index=int(np.flatnonzero(order == run - 1)[0]),
        row_at=lambda index: Row((stored.name,), int(order[index]) + 1),
        cells=lambda index: [Text(_cell(stored, order[index], COLUMNS[it])) for it in headings],
        side_plot=draw_history if options.width >= WIDE and len(details.history) else None,
        detail=lines(
            Text(describe_run(stored, run), "bold"),
            describe_fit(stored, run),
            *formulas,
        ),
        document=lambda: run_document(state.session, stored.name, run),
        plot=lambda: PLOTS["run"](scope),
    )


def _headings(stored: StoredExperiment) -> list[str]:
    """R² takes the place of hits and of the adjusted cost, where the runs have it."""
    left_out = {"Hits", "Adjusted"} if has_measure(stored, "train_r2") else {"Train R²", "Test R²"}
    if not stored.has_test_set:
        left_out |= {"Test", "Test R²"}
    return [heading for heading in COLUMNS if heading not in left_out]


def _cell(stored: StoredExperiment, index: int, column: RunColumn) -> str:
    value = stored.runs[column.field][index]
    if column.field == "solved":
        return "yes" if value else "no"
    return figure(
        value * stored.error_factor if column.field == "best_fitness" else value, column.form
    )


def _truncate(formula: str, max_length: int) -> str:
    return formula if len(formula) <= max_length else formula[: max_length - 1] + "…"
