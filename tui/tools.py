"""The analyses that the workbench offers for its chosen row, each on one key."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from textual.app import App

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Race, Session, compare, confirm, plan
from sessions.exports.comparison import comparison_document
from sessions.exports.document import Document
from sessions.exports.measures import measures_document
from sessions.exports.plan import plan_document
from sessions.exports.quoted import quoted_document
from sessions.exports.reliability import reliability_document, resampling_document
from sessions.exports.sweep import sweep_document
from sessions.pooling import sweep_of
from tui.analysis_forms import aims_form, calculator_form, curve_form, options_form, race_form
from tui.board import Board
from tui.reader import Reader


@dataclass(frozen=True)
class Bench:
    """What a tool has to work with."""

    app: App[Any]
    session: Session
    board: Board
    workers: int | None
    add_work: Callable[..., Awaitable[bool]]

    @property
    def analysis(self) -> Analysis:
        return self.board.choices.analysis

    @property
    def names(self) -> tuple[str, ...]:
        """The chosen experiment or, in the comparison view, its baseline and then it."""
        if not (names := self.board.concerned):
            raise InputError("There is no row to work on yet.")
        return names

    @property
    def sweep(self) -> str:
        if not (sweep := sweep_of(self.names[-1])):
            raise InputError(f"{self.names[-1]} is not a member of a sweep.")
        return sweep

    def read(self, title: str, compute: Callable[[], Document]) -> None:
        self.app.push_screen(Reader(title, compute))


async def _details(bench: Bench) -> None:
    names, session, analysis = bench.names, bench.session, bench.analysis
    if len(names) == 1:
        bench.read(
            f"Measures of {names[0]}", lambda: measures_document(session, names[0], analysis)
        )
    else:
        comparison = compare(session, names[0], names[1], bench.board.choices.measure, analysis)
        bench.read(f"{names[1]} against {names[0]}", lambda: comparison_document(comparison))


async def _options(bench: Bench) -> None:
    if analysis := await bench.app.push_screen_wait(options_form(bench.analysis)):
        bench.board.choose(analysis=analysis)


async def _until_decided(bench: Bench) -> None:
    names, measure = bench.names, bench.board.choices.measure
    if len(names) == 1:
        raise InputError("Choose a pair in the Compare view first.")
    comparison = compare(bench.session, names[0], names[1], measure, bench.analysis)
    form = race_form(names, measure, comparison.analysis, (comparison.race or Race()).cap)
    if race := await bench.app.push_screen_wait(form):
        await bench.add_work(bench.session.set_race, *names, race)


async def _plan(bench: Bench) -> None:
    names, session, analysis = list(bench.names), bench.session, bench.analysis
    if aims := await bench.app.push_screen_wait(aims_form(names)):
        bench.read(
            "Plan",
            lambda: plan_document(plan(session, names, aims, analysis, bench.workers), analysis),
        )


async def _reliability(bench: Bench) -> None:
    stored, analysis = bench.session.experiments[bench.names[-1]], bench.analysis
    bench.read("Reliability of E", lambda: resampling_document(stored, analysis))


async def _reliability_on_curve(bench: Bench) -> None:
    if curve := await bench.app.push_screen_wait(curve_form()):
        bench.read("Reliability of E", lambda: reliability_document(curve.model, bench.analysis))


async def _sweep(bench: Bench) -> None:
    sweep, experiments, choices = bench.sweep, bench.session.experiments, bench.board.choices
    bench.read(
        f"The sweep {sweep}",
        lambda: sweep_document(experiments, sweep, choices.measure, choices.analysis),
    )


async def _confirm(bench: Bench) -> None:
    added: list[str] = []
    sweep, analysis = bench.sweep, bench.analysis
    if await bench.add_work(lambda: added.extend(confirm(bench.session, sweep, None, analysis))):
        bench.board.go_to(added[-1])
        bench.app.notify(f"Added {' and '.join(added)}.", markup=False)


async def open_calculator(app: App[Any], analysis: Analysis) -> None:
    if results := await app.push_screen_wait(calculator_form(analysis)):
        app.push_screen(Reader("A paper's figures", lambda: quoted_document(results, analysis)))


class Tool(NamedTuple):
    key: str
    label: str
    use: Callable[[Bench], Awaitable[None]]


TOOLS = [
    Tool("d", "Details: every measure of the chosen experiment or pair", _details),
    Tool("o", "Options: confidence, z, interval method, margin", _options),
    Tool("u", "Run the chosen pair until decided", _until_decided),
    Tool("l", "Plan: how many more runs, and how long", _plan),
    Tool("r", "Reliability of E, by resampling the chosen experiment", _reliability),
    Tool("R", "Reliability of E, on a curve that you type", _reliability_on_curve),
    Tool("t", "Sweep: its members pooled, and the trend", _sweep),
    Tool("f", "Confirm the sweep's best on fresh seeds", _confirm),
    Tool("i", "Intervals for a paper's figures", lambda it: open_calculator(it.app, it.analysis)),
]
