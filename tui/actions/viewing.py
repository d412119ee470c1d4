"""Choosing what the views show."""

from collections.abc import Iterable
from functools import partial

from gpengine import limits
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from tui.actions.context import Action, ActionContext
from tui.dialogs.questions import Choice, Prompt
from tui.forms.analysis_forms import options_form
from tui.forms.typed_text import list_items, whole_number
from tui.views import VIEWS, live, runs
from tui.views.plots import OF_SEVERAL


def go_sideways(context: ActionContext, step: int) -> None:
    """To the next pane or, among runs, to the next experiment."""
    dashboard = context.dashboard
    if dashboard.view != "Runs":
        panes = VIEWS[dashboard.view]
        dashboard.show_view(
            dashboard.view, panes[(panes.index(dashboard.pane) + step) % len(panes)]
        )
    elif names := list((state := dashboard.state()).shown):
        dashboard.choose(
            selected=names[(names.index(state.selected.name) + step) % len(names)], run=1
        )


async def _filter(context: ActionContext) -> None:
    hint = "Show only experiments with these words in their name, set-up or note. Empty shows all."
    words = await context.ask(Prompt("Filter", hint, context.dashboard.choices.filter, str.split))
    if words is not None:
        context.dashboard.choose(filter=" ".join(words))


async def _sort(context: ActionContext, orders: Iterable[str], choice: str) -> None:
    labels = [f"By {each}" for each in orders]
    index = await context.ask(Choice("Sort", labels, getattr(context.dashboard.choices, choice)))
    if index is not None:
        context.dashboard.choose(**{choice: index})
        async with context.app.holding_keys():
            await context.dashboard.drawn()
            context.dashboard.move(-context.dashboard.page.rows)


def _fold(context: ActionContext) -> None:
    context.dashboard.choose(folded=not context.dashboard.choices.folded)


def _mark(context: ActionContext) -> None:
    name, marked = context.chosen.name, context.dashboard.choices.marked
    others = tuple(each for each in marked if each != name)
    context.dashboard.choose(marked=others if name in marked else (*marked, name))


async def _generations(context: ActionContext) -> None:
    def parse(text: str) -> tuple[int, ...]:
        return tuple(sorted({whole_number(it, 0, limits.GENERATIONS) for it in list_items(text)}))

    hint = "The generations to show P at, such as 10, 20, 50. Empty spreads them evenly."
    current = ", ".join(map(str, context.dashboard.choices.generations))
    if (generations := await context.ask(Prompt("Generations", hint, current, parse))) is not None:
        context.dashboard.choose(generations=generations)


async def _baseline(context: ActionContext) -> None:
    baselines, state = [None, *context.session.experiments], context.dashboard.state()
    labels = [name or "Each experiment's own baseline" for name in baselines]
    index = await context.ask(Choice("Baseline", labels, baselines.index(state.baseline)))
    if index is not None:
        context.dashboard.choose(baseline=baselines[index])


def _next_measure(context: ActionContext) -> None:
    has_tests = any(each.has_test_set for each in context.session.experiments.values())
    measures = list(Measure)
    following = measures[measures.index(context.dashboard.choices.measure) + 1 :]
    usable = (each for each in following if has_tests or each is not Measure.TEST_ERROR)
    context.dashboard.choose(measure=next(usable, measures[0]))


def _next_cost(context: ActionContext) -> None:
    cost = Cost.ADJUSTED if context.analysis.cost is Cost.INDIVIDUALS else Cost.INDIVIDUALS
    context.dashboard.choose(analysis=context.analysis.model_copy(update={"cost": cost}))


async def _options(context: ActionContext) -> None:
    if analysis := await context.ask(options_form(context.analysis)):
        context.dashboard.choose(analysis=analysis)


LIVE, COMPARE, RUNS, PLOTS = ("Live",), ("Compare",), ("Runs",), ("Plots",)
ACTIONS = [
    Action("/", "Filter", "Show only some experiments", _filter, in_footer=LIVE + PLOTS),
    Action(
        "S",
        "Sort",
        "Sort the table",
        partial(_sort, orders=live.ORDERS, choice="order"),
        LIVE,
        LIVE,
    ),
    Action(
        "S",
        "Sort",
        "Sort the runs",
        partial(_sort, orders=runs.ORDERS, choice="run_order"),
        RUNS,
        RUNS,
    ),
    Action("z", "Group", "Pool each sweep into one row, or part them again", _fold, LIVE),
    Action("P", "Generations", "Choose the generations that P is shown at", _generations, LIVE),
    Action(
        "space",
        "Keep curve",
        "Keep this experiment's curve in the plot, or drop it",
        _mark,
        PLOTS,
        PLOTS,
        when=lambda context: context.dashboard.pane.name.lower() in OF_SEVERAL,
    ),
    Action("b", "Baseline", "Compare all with one experiment", _baseline, COMPARE + PLOTS, COMPARE),
    Action("m", "Measure", "Compare on the next measure", _next_measure, COMPARE, COMPARE),
    Action(
        "c",
        "Cost",
        "Count individuals, or adjust for the cases scored",
        _next_cost,
        LIVE + COMPARE + PLOTS,
        LIVE + COMPARE + PLOTS,
    ),
    Action("o", "Options", "Set the cost unit, confidence, z, method and margin", _options),
]
