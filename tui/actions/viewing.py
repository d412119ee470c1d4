"""Actions that change what the views show: filter, order, baseline, measure and cost."""

from collections.abc import Iterable
from functools import partial

from gpengine import limits
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from tui.actions.context import Action, ActionContext
from tui.dialogs.questions import Choice, Prompt
from tui.forms.analysis_forms import options_form
from tui.forms.parse_text import list_items, parse_whole_number
from tui.views import VIEWS, live, runs
from tui.views.plots import MULTI_CURVE_PLOTS
from tui.views.ranks import beside, ranking_in


def go_sideways(context: ActionContext, step: int) -> None:
    """Go to the next or previous pane, experiment in Runs, or method in Ranks."""
    dashboard = context.dashboard
    if dashboard.view == "Ranks":
        if dashboard.page.rows:
            dashboard.set_options(selected=beside(dashboard.state(), step))
        return
    if dashboard.view != "Runs":
        panes = VIEWS[dashboard.view]
        index = (panes.index(dashboard.pane) + step) % len(panes)
        dashboard.show_view(dashboard.view, panes[index])
        return
    state = dashboard.state()
    if names := list(state.shown):
        index = (names.index(state.selected.name) + step) % len(names)
        dashboard.set_options(selected=names[index], run=1)


async def _filter(context: ActionContext) -> None:
    hint = "Show only experiments with these words in their name, set-up or note. Empty shows all."
    words = await context.ask(Prompt("Filter", hint, context.dashboard.options.filter, str.split))
    if words is not None:
        context.dashboard.set_options(filter=" ".join(words))


async def _sort(context: ActionContext, orders: Iterable[str], option: str) -> None:
    """Ask for a sort order, store it in the view option named `option`, and go to the top."""
    labels = [f"By {order}" for order in orders]
    index = await context.ask(Choice("Sort", labels, getattr(context.dashboard.options, option)))
    if index is not None:
        context.dashboard.set_options(**{option: index})
        async with context.app.holding_keys():
            await context.dashboard.drawn()
            context.dashboard.move(-context.dashboard.page.rows)


def _toggle_pooling(context: ActionContext) -> None:
    context.dashboard.set_options(
        pool_sweeps=not context.dashboard.options.pool_sweeps, shows_errors=None
    )


def _toggle_kept(context: ActionContext) -> None:
    name, kept = context.selected.name, context.dashboard.options.kept
    others = tuple(other for other in kept if other != name)
    context.dashboard.set_options(kept=others if name in kept else (*kept, name))


async def _choose_generations(context: ActionContext) -> None:
    def parse(text: str) -> tuple[int, ...]:
        numbers = {parse_whole_number(item, 0, limits.GENERATIONS) for item in list_items(text)}
        return tuple(sorted(numbers))

    hint = "The generations to show P at, such as 10, 20, 50. Empty spreads them evenly."
    current = ", ".join(map(str, context.dashboard.options.generations))
    generations = await context.ask(Prompt("Generations", hint, current, parse))
    if generations is not None:
        context.dashboard.set_options(generations=generations)


async def _choose_baseline(context: ActionContext) -> None:
    baselines, state = [None, *context.session.experiments], context.dashboard.state()
    if context.dashboard.view == "Ranks":  # One experiment stands for each method.
        grid = ranking_in(state).grid
        index = await context.ask(Choice("Baseline method", list(grid), 0))
        if index is not None:
            context.dashboard.set_options(
                baseline=next(iter([*grid.values()][index].values())).name
            )
        return
    labels = [name or "Each experiment's own baseline" for name in baselines]
    index = await context.ask(Choice("Baseline", labels, baselines.index(state.baseline)))
    if index is not None:
        context.dashboard.set_options(baseline=baselines[index])


def _next_measure(context: ActionContext) -> None:
    has_test_set = any(stored.has_test_set for stored in context.session.experiments.values())
    measures = list(Measure)
    following = measures[measures.index(context.dashboard.options.measure) + 1 :]
    usable = (measure for measure in following if has_test_set or measure is not Measure.TEST_ERROR)
    context.dashboard.set_options(measure=next(usable, measures[0]))


def _toggle_errors(context: ActionContext) -> None:
    context.dashboard.set_options(shows_errors=not live.shows_errors(context.dashboard.state()))


def _next_cost(context: ActionContext) -> None:
    cost = Cost.ADJUSTED if context.analysis.cost is Cost.INDIVIDUALS else Cost.INDIVIDUALS
    context.dashboard.set_options(analysis=context.analysis.model_copy(update={"cost": cost}))


async def _edit_analysis_options(context: ActionContext) -> None:
    if analysis := await context.ask(options_form(context.analysis)):
        context.dashboard.set_options(analysis=analysis)


LIVE, COMPARE, RUNS, PLOTS = ("Live",), ("Compare",), ("Runs",), ("Plots",)
RANKS = ("Ranks",)
ACTIONS = [
    Action("/", "Filter", "Show only some experiments", _filter, in_footer=LIVE + PLOTS),
    Action(
        "S",
        "Sort",
        "Sort the table",
        partial(_sort, orders=live.ORDERS, option="live_order"),
        views=LIVE,
        in_footer=LIVE,
    ),
    Action(
        "S",
        "Sort",
        "Sort the runs",
        partial(_sort, orders=runs.ORDERS, option="run_order"),
        views=RUNS,
        in_footer=RUNS,
    ),
    Action("z", "Group", "Pool each sweep into one row, or part them again", _toggle_pooling, LIVE),
    Action(
        "P", "Generations", "Choose the generations that P is shown at", _choose_generations, LIVE
    ),
    Action(
        "space",
        "Keep curve",
        "Keep this experiment's curve in the plot, or drop it",
        _toggle_kept,
        views=PLOTS,
        in_footer=PLOTS,
        when=lambda context: context.dashboard.pane.name.lower() in MULTI_CURVE_PLOTS,
    ),
    Action(
        "b",
        "Baseline",
        "Compare all with one experiment",
        _choose_baseline,
        views=COMPARE + PLOTS + RANKS,
        in_footer=COMPARE + RANKS,
    ),
    Action(
        "m",
        "Measure",
        "Compare on the next measure",
        _next_measure,
        COMPARE + RANKS,
        in_footer=COMPARE,
    ),
    Action("m", "Measure", "Show success, or errors and size", _toggle_errors, LIVE),
    Action(
        "c",
        "Cost",
        "Count individuals, or adjust for the cases scored",
        _next_cost,
        views=LIVE + COMPARE + PLOTS,
        in_footer=LIVE + COMPARE + PLOTS,
    ),
    Action(
        "o",
        "Options",
        "Set the cost unit, confidence, z, method and margin",
        _edit_analysis_options,
    ),
]
