"""The Tuning pane: the members of a sweep that are still in its race, and why the rest are out."""

from rich.text import Text

from sessions.analysis.pooling import find_sweeps
from sessions.formats.text_fitting import fitted
from sessions.reports.tuning import (
    TUNING_COLUMNS,
    describe_tuning,
    explain_columns,
    explain_entry,
    tuning_document,
    tuning_row,
)
from sessions.running.tuning import entrants_of
from tui.views.page import Column, Page, Row, ViewState, lines
from tui.views.plots import NO_SWEEPS

WIDTHS = (6, 6, 22, 16)  # Of the columns after the name.


def sweep_in_view(state: ViewState) -> str | None:
    """The selected experiment's sweep, or else the first that is tuned, or else the first."""
    sweeps = find_sweeps(state.shown)
    tuned = (sweep for sweep in state.progress.experiments.tunings if sweep in sweeps)
    return state.selected.settings.sweep or next(tuned, None) or next(iter(sweeps), None)


def tuning_page(state: ViewState) -> Page:
    experiments, sweep = state.progress.experiments, sweep_in_view(state)
    if sweep is None:
        return Page(Text(NO_SWEEPS))
    race = experiments.tunings.get(sweep)
    if not (race and (entrants := entrants_of(experiments, race))):
        return Page(Text(f"\nPress u to tune {sweep}: to race its members, and drop the beaten."))
    width = state.options.width - sum(WIDTHS) - len(WIDTHS)
    holders = (n for n, (_, members) in enumerate(entrants) if state.selected in members)
    selected_index = next(holders, 0)

    def cells(index: int) -> list[Text]:
        name, *rest = tuning_row(*entrants[index], race)
        style = "dim" if entrants[index][0].is_dropped else ""
        return [Text(fitted(name, width), style or "bold"), *(Text(cell, style) for cell in rest)]

    return Page(
        caption=lines(*describe_tuning(experiments, sweep)),
        columns=[
            Column(heading, each, right=heading != "Member")
            for heading, each in zip(TUNING_COLUMNS, (width, *WIDTHS), strict=True)
        ],
        rows=len(entrants),
        selected_index=selected_index,
        row_at=lambda index: Row((entrants[index][1][0].name,)),
        cells=cells,
        detail=lines(
            Text(entrants[selected_index][0].name, "bold"),
            explain_entry(entrants[selected_index][0]),
            Text(explain_columns(race), "dim"),
        ),
        document=lambda: tuning_document(experiments, sweep),
    )
