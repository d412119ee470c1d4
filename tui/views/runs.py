"""The Runs view: a table of one experiment's runs, and the selected run's best program."""

from dataclasses import replace

import numpy as np
from rich.text import Text

from gpengine.representations.tree.notation import as_formula
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import amount
from sessions.formats.text_fitting import fitted
from sessions.plots import PLOTS
from sessions.plots.text.render import as_text
from sessions.reports.one_run import describe_run, figure, run_document
from tui.views.page import Column, Page, Row, ViewState, lines

# The field of a run to sort by, for each label.
ORDERS = {
    "run number": "run",
    "error": "best_fitness",
    "last generation": "generation",
    "size": "best_size",
    "test error": "best_test_error",
}
COLUMN_WIDTHS = {
    "Run": 9,
    "Solved": 6,
    "Gen.": 6,
    "Individuals": 11,
    "Adjusted": 8,
    "Error": 8,
    "Hits": 7,
    "Size": 7,
    "Test": 8,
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
    columns = [Column(heading, width, right=True) for heading, width in COLUMN_WIDTHS.items()]
    if not stored.has_test_set:
        columns.pop()
    details = state.session.details(stored.name, run)
    trees = details.program.branches
    max_length = options.width * options.height // 20
    # The output trees come last in a program, and matter most.
    formulas = [
        f"{name} = {_truncate(as_formula(trees[name]), max_length)}" for name in reversed(trees)
    ]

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
        cells=lambda index: list(map(Text, _row_texts(stored, order[index])))[: len(columns)],
        side_plot=draw_history if options.width >= WIDE and len(details.history) else None,
        detail=lines(Text(describe_run(stored, run), "bold"), *formulas),
        document=lambda: run_document(state.session, stored.name, run),
        plot=lambda: PLOTS["run"](scope),
    )


def _row_texts(stored: StoredExperiment, index: int) -> list[str]:
    outcome = stored.runs[index]
    return [
        f"{outcome['run']:,}",
        "yes" if outcome["solved"] else "no",
        *(f"{outcome[field]:,}" for field in ("generation", "individuals")),
        amount(outcome["adjusted"]),
        figure(outcome["best_fitness"] * stored.error_factor),
        *(figure(outcome[field]) for field in ("best_hits", "best_size")),
        figure(outcome["best_test_error"], amount),
    ]


def _truncate(formula: str, max_length: int) -> str:
    return formula if len(formula) <= max_length else formula[: max_length - 1] + "…"
