"""The session screen's views and their panes. A pane turns a `ViewState` into a `Page`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text

from tui.views.compare import forest_page
from tui.views.experiments import experiments_page
from tui.views.grids import pairs_page, problems_page
from tui.views.live import live_page
from tui.views.page import MARGINS, Page, ViewOptions, ViewState
from tui.views.plots import plot_page, sweep_page
from tui.views.ranks import ranks_page
from tui.views.runs import runs_page
from tui.views.tuning import tuning_page

NO_EXPERIMENTS = "\nNo experiments yet. Press n to set one up, O to open a study, or I to import."


class Pane(NamedTuple):
    """One named table or plot within a view."""

    name: str
    make: Callable[[ViewState], Page]

    def page_of(self, state: ViewState) -> Page:
        """The pane's page, or a hint if there are no experiments to show."""
        if not state.progress.experiments:
            return Page(Text(NO_EXPERIMENTS))
        if not state.shown:
            return Page(Text("\nNo experiment matches the filter. Press / to change it."))
        return self.make(state)


PLOT_PANES = (
    *("performance", "success", "fitness", "size", "box", "convergence", "hand-overs"),
    *("predicted", "trade-off", "front"),
)
VIEWS = {
    "Experiments": [Pane("Experiments", experiments_page)],
    "Live": [Pane("Live", live_page)],
    "Compare": [
        Pane("Forest", forest_page),
        Pane("Sweep", partial(sweep_page, "sweep")),
        Pane("Heat map", partial(sweep_page, "heat-map")),
        Pane("All pairs", pairs_page),
        Pane("Problems", problems_page),
        Pane("Tuning", tuning_page),
    ],
    "Runs": [Pane("Runs", runs_page)],
    "Plots": [Pane(kind.capitalize(), partial(plot_page, kind)) for kind in PLOT_PANES],
    "Ranks": [Pane("Ranks", ranks_page)],
}


def tab_lines(view: str, pane: Pane, options: ViewOptions) -> list[Text]:
    """A line of tabs for the views, and another for the panes if this view has several."""
    view_tabs = [
        (f" {key} {name} ", "bold reverse" if name == view else "")
        for key, name in enumerate(VIEWS, start=1)
    ]
    filter_text = f"  / {options.filter}" if options.filter else ""
    tabs = Text.assemble(" ", *view_tabs, (filter_text, "bold yellow"))
    if len(VIEWS[view]) == 1:
        return [tabs]
    pane_tabs = [
        (f"[{other.name}]", "bold") if other is pane else (f" {other.name} ", "dim")
        for other in VIEWS[view]
    ]
    # Where they do not all fit, the first ones make way for the one that is shown.
    index = VIEWS[view].index(pane)
    while sum(len(label) for label, _ in pane_tabs) > options.width - len(" ←  →") + MARGINS:
        is_near_start = index < len(pane_tabs) // 2
        pane_tabs, index = (pane_tabs[:-1], index) if is_near_start else (pane_tabs[1:], index - 1)
    return [tabs, Text.assemble((" ← ", "dim"), *pane_tabs, (" →", "dim"))]
