"""The commands that report a session's results, such as `report`, `compare` and `show`."""

from typing import Annotated

import typer

from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from sessions.formats import Format
from tui.cli.analysis_options import AnalysisCommand, EffortCommand, MeasuresCommand, VerdictCommand
from tui.cli.options import (
    Baseline,
    BaselineOption,
    Candidate,
    FormatOption,
    MeasureOption,
    Names,
    PluginOption,
    SessionPath,
    SweepName,
    fail,
    load_plugins,
    open_scope,
    print_document,
    reporting_bad_input,
)
lazy import sessions
lazy from sessions import Session
lazy from sessions.analysis.pooling import named
lazy from sessions.integrity.replay import replay as replay_run
lazy from sessions.reports.comparison import comparison_document
lazy from sessions.reports.differences import differences_document
lazy from sessions.reports.measures import measures_document
lazy from sessions.reports.one_run import run_document
lazy from sessions.reports.problems import problems_document
lazy from sessions.reports.ranking import ranking_document
lazy from sessions.reports.summary import report_document
lazy from sessions.reports.sweep import sweep_document
lazy from sessions.reports.verdicts import all_pairs_document, verdicts_document

commands = typer.Typer()


@commands.command(cls=EffortCommand)
def report(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show each experiment's successes and effort."""
    with Session.read(session) as opened:
        names = named(opened.experiments, experiments) if experiments else opened.experiments
        selected = {name: opened.experiments[name] for name in names}
        print_document(report_document(selected, context.obj), format)


@commands.command(cls=MeasuresCommand)
def measures(
    context: typer.Context,
    session: SessionPath,
    experiment: str,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show every measure of one experiment."""
    with Session.read(session) as opened:
        print_document(measures_document(opened, experiment, context.obj), format)


@commands.command(cls=VerdictCommand)
def compare(
    context: typer.Context,
    session: SessionPath,
    baseline: Baseline,
    candidate: Candidate,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say whether a candidate is better than a baseline."""
    with sessions.Session.read(session) as opened:
        comparison = sessions.compare(opened, baseline, candidate, measure, context.obj)
        print_document(comparison_document(comparison), format)


@commands.command(cls=VerdictCommand)
def sweep(
    context: typer.Context,
    session: SessionPath,
    sweep: SweepName,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Pool a sweep's members, and look for a trend across them."""
    with Session.read(session) as opened:
        print_document(sweep_document(opened.experiments, sweep, measure, context.obj), format)


@commands.command(cls=VerdictCommand)
def verdicts(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    baseline: BaselineOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Judge each experiment against its baseline."""
    with open_scope(session, experiments, context.obj, measure, baseline) as scope:
        print_document(verdicts_document(scope.comparisons(scope.names)), format)


@commands.command(cls=VerdictCommand)
def pairs(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Judge each experiment against each other."""
    with open_scope(session, experiments, context.obj, measure) as scope:
        stored = scope.session.experiments
        print_document(all_pairs_document(stored, scope.names, scope.measure, context.obj), format)


@commands.command(cls=EffortCommand)
def problems(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    measure: MeasureOption = Measure.EFFORT,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show each variant's figure on each problem."""
    with open_scope(session, experiments, context.obj, measure) as scope:
        print_document(problems_document(scope.experiments, scope.measure, context.obj), format)


@commands.command(cls=VerdictCommand)
def rank(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    baseline: Annotated[str | None, typer.Option(help="The method to beat.")] = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Rank methods over problems, with a verdict on each problem and tests over them all."""
    with open_scope(session, experiments, context.obj, measure, baseline) as scope:
        print_document(ranking_document(scope.ranking()), format)


@commands.command(cls=AnalysisCommand)
def diff(
    context: typer.Context,
    session: SessionPath,
    experiments: Names = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the settings in which experiments differ."""
    with open_scope(session, experiments, context.obj) as scope:
        print_document(differences_document(scope.experiments), format)


@commands.command("show")
def show_run(
    session: SessionPath,
    experiment: str,
    run: Annotated[
        int | None, typer.Argument(help="Its number. [default: that with the least error]")
    ] = None,
    replay: Annotated[bool, typer.Option("--replay", help="Do it again, and compare.")] = False,
    plugins: PluginOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show one run's history and best program."""
    with reporting_bad_input(), Session.read(session) as opened:
        if replay or plugins:
            load_plugins(plugins)
        run = opened.experiments[experiment].fittest_run if run is None else run
        print_document(run_document(opened, experiment, run), format)
        if replay:
            agrees, sentence = replay_run(opened, experiment, run)
            fail(sentence, status=0 if agrees else 1)
