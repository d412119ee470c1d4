"""The runs of one experiment, and the chosen run's best program."""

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

ORDERS = {
    "run number": "run",
    "error": "best_fitness",
    "last generation": "generation",
    "size": "best_size",
    "test error": "best_test_error",
}
HEADINGS = {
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
WIDE = 140


def runs_page(state: ViewState) -> Page:
    stored, choices = state.selected, state.choices
    if not len(stored.runs):
        return Page(Text(f"\n{stored.name} has no finished runs yet. ← and → go to the others."))
    label, field = list(ORDERS.items())[choices.run_order]
    order = np.argsort(stored.runs[field], kind="stable")
    run = min(choices.run, len(order))
    scope = replace(state.scope([stored.name]), run=run)
    columns = [Column(*each, right=True) for each in HEADINGS.items()]
    columns = columns if stored.has_test_set else columns[:-1]
    details = state.session.details(stored.name, run)
    trees = details.program.trees
    room = choices.width * choices.height // 20  # The outputs come last, and matter most.
    return Page(
        caption=Text.assemble(
            ("← ", "dim"),
            (fitted(stored.name, choices.width - 44), "bold"),
            (" →", "dim"),
            f"  {stored.runs['solved'].sum():,}/{len(order):,} solved; by {label}",
        ),
        columns=columns,
        rows=len(order),
        chosen=int(np.flatnonzero(order == run - 1)[0]),
        row=lambda index: Row((stored.name,), int(order[index]) + 1),
        cells=lambda index: list(map(Text, _figures(stored, order[index])))[: len(columns)],
        beside=(lambda *room: as_text(PLOTS["run"](scope), *room))
        if choices.width >= WIDE and len(details.history)
        else None,
        detail=lines(
            Text(describe_run(stored, run), "bold"),
            *(f"{name} = {_cut(as_formula(trees[name]), room)}" for name in reversed(trees)),
        ),
        document=lambda: run_document(state.session, stored.name, run),
        plot=lambda: PLOTS["run"](scope),
    )


def _figures(stored: StoredExperiment, index: int) -> list[str]:
    outcome = stored.runs[index]
    return [
        f"{outcome['run']:,}",
        "yes" if outcome["solved"] else "no",
        *(f"{outcome[field]:,}" for field in ("generation", "individuals")),
        amount(outcome["adjusted"]),
        figure(outcome["best_fitness"] * stored.error_scale),
        *(figure(outcome[field]) for field in ("best_hits", "best_size")),
        figure(outcome["best_test_error"], amount),
    ]


def _cut(formula: str, letters: int) -> str:
    return formula if len(formula) <= letters else formula[: letters - 1] + "…"
