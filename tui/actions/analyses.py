"""Actions that analyse the selected experiment, pair or run."""

from functools import partial
from typing import Any

from textual.app import App

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Race, compare, confirm, plan
from sessions.experiments.tuning import Tuning
from sessions.integrity.replay import replay
from sessions.plots.studies import rank_diagram
from sessions.reports.comparison import comparison_document
from sessions.reports.measures import measures_document
from sessions.reports.plan import plan_document
from sessions.reports.published_results import quoted_document
from sessions.reports.ranking import tests_document
from sessions.reports.reliability import reliability_document, resampling_document
from sessions.reports.sweep import sweep_document
from sessions.running.tuning import tune
from tui.actions.context import Action, ActionContext
from tui.dialogs.document import DocumentScreen
from tui.forms.analysis_forms import aims_form, calculator_form, curve_form, race_form, tuning_form
from tui.framework.background import in_background
from tui.views import VIEWS
from tui.views.ranks import ranking_in
from tui.views.tuning import sweep_in_view


def _details(context: ActionContext) -> None:
    """Show the report on the selected run, experiment or pair."""
    names, dashboard = context.selected_names, context.dashboard
    session, analysis, page = context.session, context.analysis, dashboard.page
    if dashboard.view == "Runs" and page.document:
        title = f"Run {dashboard.row.run} of {names[0]}"
        context.app.push_screen(DocumentScreen(title, page.document, page.plot))
    elif len(names) == 1:
        title = f"Measures of {names[0]}"
        context.show_document(title, lambda: measures_document(session, names[0], analysis))
    else:
        baseline, candidate = names
        measure = dashboard.options.measure
        comparison = page.comparison or compare(session, baseline, candidate, measure, analysis)
        title = f"{candidate} against {baseline}"
        context.show_document(title, lambda: comparison_document(comparison))


async def _replay(context: ActionContext) -> None:
    name, run = context.selected.name, context.dashboard.row.run
    agrees, sentence = await in_background(lambda: replay(context.session, name, run))
    context.app.notify(sentence, severity="information" if agrees else "error", markup=False)


async def _run_until_decided(context: ActionContext) -> None:
    names, measure = context.selected_names, context.dashboard.options.measure
    if len(names) == 1:
        raise InputError("Choose a pair in the forest plot first.")
    comparison = compare(context.session, names[0], names[1], measure, context.analysis)
    form = race_form(names, measure, comparison.analysis, (comparison.race or Race()).cap)
    if race := await context.ask(form):
        await context.add_work(context.session.set_race, *names, race)


async def _tune(context: ActionContext) -> None:
    dashboard, state = context.dashboard, context.dashboard.state()
    if not (state.shown and (sweep := sweep_in_view(state))):
        raise InputError("There is no sweep to tune.")
    earlier = context.session.experiments.tunings.get(sweep)
    starting = earlier.options if earlier else Tuning(analysis=context.analysis)
    if options := await context.ask(tuning_form(sweep, starting, dashboard.options.measure)):
        await context.replan(tune, context.session, sweep, options)
        dashboard.show_view("Compare", VIEWS["Compare"][-1])


def _is_in_tuning(context: ActionContext) -> bool:
    return context.dashboard.pane.name == "Tuning"


def _rank_tests(context: ActionContext) -> None:
    ranking = ranking_in(context.dashboard.state())
    diagram = partial(rank_diagram, ranking)
    context.app.push_screen(DocumentScreen("Mean ranks", lambda: tests_document(ranking), diagram))


async def _plan(context: ActionContext) -> None:
    names, session, analysis = list(context.selected_names), context.session, context.analysis
    if aims := await context.ask(aims_form(names, context.dashboard.options.measure)):
        context.show_document(
            "Plan",
            lambda: plan_document(plan(session, names, aims, analysis, context.workers), analysis),
        )


def _reliability(context: ActionContext) -> None:
    stored, analysis = context.selected, context.analysis
    context.show_document("Reliability of E", lambda: resampling_document(stored, analysis))


async def _reliability_on_curve(context: ActionContext) -> None:
    if curve := await context.ask(curve_form()):
        context.show_document(
            "Reliability of E", lambda: reliability_document(curve.model, context.analysis)
        )


def _selected_sweep(context: ActionContext) -> str:
    if not (sweep := context.selected.settings.sweep):
        raise InputError(f"{context.selected.name} is not a member of a sweep.")
    return sweep


def _sweep_trend(context: ActionContext) -> None:
    sweep, experiments = _selected_sweep(context), context.session.experiments
    measure, analysis = context.dashboard.options.measure, context.analysis
    context.show_document(
        f"The sweep {sweep}", lambda: sweep_document(experiments, sweep, measure, analysis)
    )


async def _confirm_best(context: ActionContext) -> None:
    added: list[str] = []
    sweep, analysis = _selected_sweep(context), context.analysis
    await context.add_work(lambda: added.extend(confirm(context.session, sweep, None, analysis)))
    context.dashboard.set_options(selected=added[-1], baseline=None, filter="")
    context.notify(f"Added {' and '.join(added)}.")


async def open_calculator(app: App[Any], analysis: Analysis) -> None:
    """Ask for a paper's published figures, and show confidence intervals for them."""
    if results := await app.push_screen_wait(calculator_form(analysis)):
        app.push_screen(
            DocumentScreen("A paper's figures", lambda: quoted_document(results, analysis))
        )


TUNE_HELP = "Race a sweep's members, and confirm the winner"
ACTIONS = [
    Action(
        "enter",
        "Details",
        "Everything about the chosen experiment, pair or run",
        _details,
        in_footer=("Runs", "Ranks"),
    ),
    Action(
        "space", "Diagram", "The mean ranks, and their tests", _rank_tests, ("Ranks",), ("Ranks",)
    ),
    Action(
        "y",
        "Replay",
        "Do the run again from its seed, and compare",
        _replay,
        views=("Runs",),
        in_footer=("Runs",),
    ),
    Action(
        "u",
        "Decide",
        "Run the chosen pair until decided",
        _run_until_decided,
        views=("Compare",),
        in_footer=("Compare",),
        when=lambda context: not _is_in_tuning(context),
    ),
    Action("u", "Tune", TUNE_HELP, _tune, ("Compare",), ("Compare",), when=_is_in_tuning),
    Action("", "Tune", TUNE_HELP, _tune, when=lambda context: not _is_in_tuning(context)),
    Action("L", "Plan", "Plan: how many more runs, and how long", _plan),
    Action(
        "r", "Reliability", "Reliability of E, by resampling the chosen experiment", _reliability
    ),
    Action("v", "Curve", "Reliability of E, on a curve that you type", _reliability_on_curve),
    Action("t", "Trend", "A sweep's members pooled, and the trend", _sweep_trend),
    Action("f", "Confirm", "Confirm the sweep's best on fresh seeds", _confirm_best),
    Action(
        "i",
        "Calculator",
        "Intervals for a paper's figures",
        lambda context: open_calculator(context.app, context.analysis),
    ),
]
