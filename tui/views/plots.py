"""A plot, beside a list of what it can be about."""

from collections.abc import Callable
from dataclasses import replace

from rich.text import Text

from gpengine import InputError
from sessions.analysis.confirmation import apparent_best
from sessions.analysis.pooling import find_sweeps
from sessions.analysis.scope import AnalysisScope
from sessions.formats.text_fitting import fitted, wrapped
from sessions.plots import PLOTS
from sessions.plots.model import Plot
from sessions.plots.text.render import as_text
from tui.views.compare import orientation
from tui.views.page import Column, Page, Row, ViewState, lines, name_width

OF_SEVERAL = ("success", "fitness", "size")
FROM_HISTORIES = ("fitness", "size", "hand-overs")
# Histories to read for a page, so that a key is answered at once and while the rest are being read.
AT_FIRST, AT_ONCE = 50, 1000
ROOM_FOR_CAPTION, ROOM_FOR_LIST = 30, 110
NO_SWEEPS = (
    "\nNo sweeps yet. Press n, and give a setting several values, such as 3|7 or 2..10 by 2."
)


def plot_page(kind: str, state: ViewState) -> Page:
    selected, experiments = state.selected, state.progress.experiments
    plotted = [selected.name]
    if kind in OF_SEVERAL:
        others = [state.baseline or selected.settings.baseline, *state.choices.marked]
        plotted = list(dict.fromkeys(plotted + [it for it in others if it and it in experiments]))
    scope = state.scope(plotted)
    is_begun = state.session.curves(selected, 0).runs > 0
    quick = replace(scope, most_new=AT_ONCE if is_begun else AT_FIRST)
    page = _beside_a_list(
        state, {name: name for name in state.shown}, selected.name, PLOTS[kind], quick
    )
    is_partial = kind in FROM_HISTORIES and any(
        state.session.curves(each, 0).runs < len(each.runs) for each in scope.experiments
    )
    return replace(
        page,
        caption=Text("Reading the histories…" * is_partial),
        plot=lambda: PLOTS[kind](scope),
        is_partial=is_partial,
    )


def sweep_page(kind: str, state: ViewState) -> Page:
    sweeps = find_sweeps(state.shown)
    if not sweeps:
        return Page(Text(NO_SWEEPS))
    own = state.selected.settings.sweep or next(iter(sweeps))
    firsts = {name: members[0].name for name, members in sweeps.items()}
    scope = state.scope([each.name for each in sweeps[own]])
    page = _beside_a_list(state, firsts, own, PLOTS[kind], scope)
    best = apparent_best(state.progress.experiments, own, state.choices.analysis)
    leader = f"Best so far: {best.name}. f confirms it on fresh seeds." if best else ""
    return replace(
        page, caption=Text(orientation(state.choices)), detail=lines(page.detail, leader)
    )


def _beside_a_list(
    state: ViewState,
    rows: dict[str, str],
    chosen: str,
    make: Callable[[AnalysisScope], Plot],
    scope: AnalysisScope,
) -> Page:
    """`rows` gives the experiment that each label chooses. A narrow screen has only the plot."""
    choices, labels = state.choices, list(rows)
    width = name_width(labels, "", choices.width // 5)
    try:
        plot, excuse = make(scope), Text()
    except InputError as error:
        plot, excuse = None, Text(f"\n{error}. ↑ and ↓ go to the others.")
    has_caption = plot and choices.height >= ROOM_FOR_CAPTION
    return Page(
        caption=Text(),
        columns=[Column("", width + 1)] if choices.width >= ROOM_FOR_LIST else [],
        rows=len(labels),
        chosen=labels.index(chosen),
        row=lambda index: Row((rows[labels[index]],)),
        cells=lambda index: [
            Text(("+" if labels[index] in choices.marked else " ") + fitted(labels[index], width))
        ],
        beside=lambda *room: as_text(plot, *room) if plot else wrapped(excuse, room[0]),
        detail=lines(
            Text.assemble(("↑↓ ", "dim"), (chosen, "bold"), " (kept)" * (chosen in choices.marked)),
            plot.caption if plot and has_caption else "",
        ),
        plot=lambda: make(scope),
    )
