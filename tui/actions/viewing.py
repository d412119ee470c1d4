"""Choosing what the views show."""

from collections.abc import Iterable
from functools import partial

from gpengine import limits
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from tui.actions.bench import Action, Bench
from tui.dialogs import Choice, Prompt
from tui.forms.analysis_forms import options_form
from tui.forms.typed_text import list_items, whole_number
from tui.views import VIEWS, live, runs
from tui.views.plots import OF_SEVERAL


def go_sideways(bench: Bench, step: int) -> None:
    """To the next pane or, among runs, to the next experiment."""
    board = bench.board
    if board.view != "Runs":
        panes = VIEWS[board.view]
        board.show_view(board.view, panes[(panes.index(board.pane) + step) % len(panes)])
    elif names := list((scene := board.scene()).shown):
        board.choose(selected=names[(names.index(scene.selected.name) + step) % len(names)], run=1)


async def _filter(bench: Bench) -> None:
    hint = "Show only experiments with these words in their name, set-up or note. Empty shows all."
    words = await bench.ask(Prompt("Filter", hint, bench.board.choices.filter, str.split))
    if words is not None:
        bench.board.choose(filter=" ".join(words))


async def _sort(bench: Bench, orders: Iterable[str], choice: str) -> None:
    labels = [f"By {each}" for each in orders]
    index = await bench.ask(Choice("Sort", labels, getattr(bench.board.choices, choice)))
    if index is not None:
        bench.board.choose(**{choice: index})
        async with bench.app.holding_keys():
            await bench.board.drawn()
            bench.board.move(-bench.board.page.rows)


def _fold(bench: Bench) -> None:
    bench.board.choose(folded=not bench.board.choices.folded)


def _mark(bench: Bench) -> None:
    name, marked = bench.chosen.name, bench.board.choices.marked
    others = tuple(each for each in marked if each != name)
    bench.board.choose(marked=others if name in marked else (*marked, name))


async def _generations(bench: Bench) -> None:
    def parse(text: str) -> tuple[int, ...]:
        return tuple(sorted({whole_number(it, 0, limits.GENERATIONS) for it in list_items(text)}))

    hint = "The generations to show P at, such as 10, 20, 50. Empty spreads them evenly."
    current = ", ".join(map(str, bench.board.choices.generations))
    if (generations := await bench.ask(Prompt("Generations", hint, current, parse))) is not None:
        bench.board.choose(generations=generations)


async def _baseline(bench: Bench) -> None:
    baselines, scene = [None, *bench.session.experiments], bench.board.scene()
    labels = [name or "Each experiment's own baseline" for name in baselines]
    index = await bench.ask(Choice("Baseline", labels, baselines.index(scene.baseline)))
    if index is not None:
        bench.board.choose(baseline=baselines[index])


def _next_measure(bench: Bench) -> None:
    has_tests = any(each.has_test_set for each in bench.session.experiments.values())
    measures = list(Measure)
    following = measures[measures.index(bench.board.choices.measure) + 1 :]
    usable = (each for each in following if has_tests or each is not Measure.TEST_ERROR)
    bench.board.choose(measure=next(usable, measures[0]))


def _next_cost(bench: Bench) -> None:
    cost = Cost.ADJUSTED if bench.analysis.cost is Cost.INDIVIDUALS else Cost.INDIVIDUALS
    bench.board.choose(analysis=bench.analysis.model_copy(update={"cost": cost}))


async def _options(bench: Bench) -> None:
    if analysis := await bench.ask(options_form(bench.analysis)):
        bench.board.choose(analysis=analysis)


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
        when=lambda bench: bench.board.pane.name.lower() in OF_SEVERAL,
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
