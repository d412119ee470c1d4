"""The analyses of the chosen row."""

from typing import Any

from textual.app import App

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Race, compare, confirm, plan
from sessions.integrity.replay import replay
from sessions.reports.comparison import comparison_document
from sessions.reports.measures import measures_document
from sessions.reports.plan import plan_document
from sessions.reports.published_results import quoted_document
from sessions.reports.reliability import reliability_document, resampling_document
from sessions.reports.sweep import sweep_document
from tui.actions.context import Action, ActionContext
from tui.dialogs.document import DocumentScreen
from tui.forms.analysis_forms import aims_form, calculator_form, curve_form, race_form
from tui.framework.background import in_background


def _details(context: ActionContext) -> None:
    names, session, analysis, page = (
        context.names,
        context.session,
        context.analysis,
        context.dashboard.page,
    )
    if context.dashboard.view == "Runs" and page.document:
        title = f"Run {context.dashboard.row.run} of {names[0]}"
        context.app.push_screen(DocumentScreen(title, page.document, page.plot))
    elif len(names) == 1:
        context.read(
            f"Measures of {names[0]}", lambda: measures_document(session, names[0], analysis)
        )
    else:
        comparison = compare(
            session, names[0], names[1], context.dashboard.choices.measure, analysis
        )
        context.read(f"{names[1]} against {names[0]}", lambda: comparison_document(comparison))


async def _replay(context: ActionContext) -> None:
    name, run = context.chosen.name, context.dashboard.row.run
    agrees, sentence = await in_background(lambda: replay(context.session, name, run))
    context.app.notify(sentence, severity="information" if agrees else "error", markup=False)


async def _until_decided(context: ActionContext) -> None:
    names, measure = context.names, context.dashboard.choices.measure
    if len(names) == 1:
        raise InputError("Choose a pair in the forest plot first.")
    comparison = compare(context.session, names[0], names[1], measure, context.analysis)
    form = race_form(names, measure, comparison.analysis, (comparison.race or Race()).cap)
    if race := await context.ask(form):
        await context.add_work(context.session.set_race, *names, race)


async def _plan(context: ActionContext) -> None:
    names, session, analysis = list(context.names), context.session, context.analysis
    if aims := await context.ask(aims_form(names, context.dashboard.choices.measure)):
        context.read(
            "Plan",
            lambda: plan_document(plan(session, names, aims, analysis, context.workers), analysis),
        )


def _reliability(context: ActionContext) -> None:
    stored, analysis = context.chosen, context.analysis
    context.read("Reliability of E", lambda: resampling_document(stored, analysis))


async def _reliability_on_curve(context: ActionContext) -> None:
    if curve := await context.ask(curve_form()):
        context.read(
            "Reliability of E", lambda: reliability_document(curve.model, context.analysis)
        )


def _chosen_sweep(context: ActionContext) -> str:
    if not (sweep := context.chosen.settings.sweep):
        raise InputError(f"{context.chosen.name} is not a member of a sweep.")
    return sweep


def _sweep(context: ActionContext) -> None:
    sweep, experiments = _chosen_sweep(context), context.session.experiments
    measure, analysis = context.dashboard.choices.measure, context.analysis
    context.read(
        f"The sweep {sweep}", lambda: sweep_document(experiments, sweep, measure, analysis)
    )


async def _confirm(context: ActionContext) -> None:
    added: list[str] = []
    sweep, analysis = _chosen_sweep(context), context.analysis
    await context.add_work(lambda: added.extend(confirm(context.session, sweep, None, analysis)))
    context.dashboard.choose(selected=added[-1], baseline=None, filter="")
    context.say(f"Added {' and '.join(added)}.")


async def open_calculator(app: App[Any], analysis: Analysis) -> None:
    if results := await app.push_screen_wait(calculator_form(analysis)):
        app.push_screen(
            DocumentScreen("A paper's figures", lambda: quoted_document(results, analysis))
        )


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
