"""The analyses of the chosen row."""

from typing import Any

from textual.app import App

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Race, compare, confirm, plan
from sessions.analysis.pooling import sweep_of
from sessions.exports.comparison import comparison_document
from sessions.exports.measures import measures_document
from sessions.exports.plan import plan_document
from sessions.exports.quoted import quoted_document
from sessions.exports.reliability import reliability_document, resampling_document
from sessions.exports.sweep import sweep_document
from sessions.running.replay import replay
from tui.actions.bench import Action, Bench
from tui.background import in_background
from tui.forms.analysis_forms import aims_form, calculator_form, curve_form, race_form
from tui.reader import Reader


def _details(bench: Bench) -> None:
    names, session, analysis, page = bench.names, bench.session, bench.analysis, bench.board.page
    if bench.board.view == "Runs" and page.document:
        title = f"Run {bench.board.row.run} of {names[0]}"
        bench.app.push_screen(Reader(title, page.document, page.plot))
    elif len(names) == 1:
        bench.read(
            f"Measures of {names[0]}", lambda: measures_document(session, names[0], analysis)
        )
    else:
        comparison = compare(session, names[0], names[1], bench.board.choices.measure, analysis)
        bench.read(f"{names[1]} against {names[0]}", lambda: comparison_document(comparison))


async def _replay(bench: Bench) -> None:
    name, run = bench.chosen.name, bench.board.row.run
    agrees, sentence = await in_background(lambda: replay(bench.session, name, run))
    bench.app.notify(sentence, severity="information" if agrees else "error", markup=False)


async def _until_decided(bench: Bench) -> None:
    names, measure = bench.names, bench.board.choices.measure
    if len(names) == 1:
        raise InputError("Choose a pair in the forest plot first.")
    comparison = compare(bench.session, names[0], names[1], measure, bench.analysis)
    form = race_form(names, measure, comparison.analysis, (comparison.race or Race()).cap)
    if race := await bench.ask(form):
        await bench.add_work(bench.session.set_race, *names, race)


async def _plan(bench: Bench) -> None:
    names, session, analysis = list(bench.names), bench.session, bench.analysis
    if aims := await bench.ask(aims_form(names, bench.board.choices.measure)):
        bench.read(
            "Plan",
            lambda: plan_document(plan(session, names, aims, analysis, bench.workers), analysis),
        )


def _reliability(bench: Bench) -> None:
    stored, analysis = bench.chosen, bench.analysis
    bench.read("Reliability of E", lambda: resampling_document(stored, analysis))


async def _reliability_on_curve(bench: Bench) -> None:
    if curve := await bench.ask(curve_form()):
        bench.read("Reliability of E", lambda: reliability_document(curve.model, bench.analysis))


def _chosen_sweep(bench: Bench) -> str:
    if not (sweep := sweep_of(bench.chosen.name)):
        raise InputError(f"{bench.chosen.name} is not a member of a sweep.")
    return sweep


def _sweep(bench: Bench) -> None:
    sweep, experiments = _chosen_sweep(bench), bench.session.experiments
    measure, analysis = bench.board.choices.measure, bench.analysis
    bench.read(f"The sweep {sweep}", lambda: sweep_document(experiments, sweep, measure, analysis))


async def _confirm(bench: Bench) -> None:
    added: list[str] = []
    sweep, analysis = _chosen_sweep(bench), bench.analysis
    await bench.add_work(lambda: added.extend(confirm(bench.session, sweep, None, analysis)))
    bench.board.choose(selected=added[-1], baseline=None, filter="")
    bench.say(f"Added {' and '.join(added)}.")


async def open_calculator(app: App[Any], analysis: Analysis) -> None:
    if results := await app.push_screen_wait(calculator_form(analysis)):
        app.push_screen(Reader("A paper's figures", lambda: quoted_document(results, analysis)))


ACTIONS = [
    Action(
        "enter",
        "Details",
        "Everything about the chosen experiment, pair or run",
        _details,
        in_footer=("Runs",),
    ),
    Action(
        "y", "Replay", "Do the run again from its seed, and compare", _replay, ("Runs",), ("Runs",)
    ),
    Action(
        "u",
        "Decide",
        "Run the chosen pair until decided",
        _until_decided,
        ("Compare",),
        ("Compare",),
    ),
    Action("L", "Plan", "Plan: how many more runs, and how long", _plan),
    Action(
        "r", "Reliability", "Reliability of E, by resampling the chosen experiment", _reliability
    ),
    Action("v", "Curve", "Reliability of E, on a curve that you type", _reliability_on_curve),
    Action("t", "Trend", "A sweep's members pooled, and the trend", _sweep),
    Action("f", "Confirm", "Confirm the sweep's best on fresh seeds", _confirm),
    Action(
        "i",
        "Calculator",
        "Intervals for a paper's figures",
        lambda it: open_calculator(it.app, it.analysis),
    ),
]
