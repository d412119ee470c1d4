"""The commands that read a session's results."""

from typing import TYPE_CHECKING, Annotated

import typer

from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from sessions.exports import Format
from tui.commands.options import (
    USUAL,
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
    opened_subject,
    reporting_bad_input,
    show,
    with_analysis,
)
lazy import sessions
lazy from sessions import Session
lazy from sessions.analysis.pooling import named
lazy from sessions.exports.comparison import comparison_document
lazy from sessions.exports.measures import measures_document
lazy from sessions.exports.one_run import run_document
lazy from sessions.exports.problems import problems_document
lazy from sessions.exports.report import report_document
lazy from sessions.exports.settings import differences_document
lazy from sessions.exports.sweep import sweep_document
lazy from sessions.exports.verdicts import all_pairs_document, verdicts_document
lazy from sessions.running import replay as replaying

if TYPE_CHECKING:  # A lazy import would be loaded when the options are read.
    from gpengine.stats import Analysis

commands = typer.Typer()


@commands.command()
@with_analysis(*USUAL)
def report(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show each experiment's successes and effort."""
    with Session.read(session) as opened:
        names = named(opened.experiments, experiments) if experiments else opened.experiments
        show(report_document({it: opened.experiments[it] for it in names}, analysis), format)


@commands.command()
@with_analysis(*USUAL, "best_of", "budget")
def measures(
    session: SessionPath, experiment: str, analysis: Analysis, format: FormatOption = Format.TABLE
) -> None:
    """Show every measure of one experiment."""
    with Session.read(session) as opened:
        show(measures_document(opened, experiment, analysis), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def compare(
    session: SessionPath,
    baseline: Baseline,
    candidate: Candidate,
    analysis: Analysis,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say whether a candidate is better than a baseline."""
    with sessions.Session.read(session) as opened:
        comparison = sessions.compare(opened, baseline, candidate, measure, analysis)
        show(comparison_document(comparison), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def sweep(
    session: SessionPath,
    sweep: SweepName,
    analysis: Analysis,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Pool a sweep's members, and look for a trend across them."""
    with Session.read(session) as opened:
        show(sweep_document(opened.experiments, sweep, measure, analysis), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def verdicts(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    baseline: BaselineOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Judge each experiment against its baseline."""
    with opened_subject(session, experiments, analysis, measure, baseline) as subject:
        show(verdicts_document(subject.comparisons(subject.names)), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def pairs(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    format: FormatOption = Format.TABLE,
) -> None:
    """Judge each experiment against each other."""
    with opened_subject(session, experiments, analysis, measure) as it:
        show(all_pairs_document(it.session.experiments, it.names, it.measure, analysis), format)


@commands.command()
@with_analysis(*USUAL)
def problems(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    measure: MeasureOption = Measure.EFFORT,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show each variant's figure on each problem."""
    with opened_subject(session, experiments, analysis, measure) as subject:
        show(problems_document(subject.experiments, subject.measure, analysis), format)


@commands.command()
@with_analysis()
def diff(
    session: SessionPath,
    analysis: Analysis,
    experiments: Names = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the settings in which experiments differ."""
    with opened_subject(session, experiments, analysis) as subject:
        show(differences_document(subject.experiments), format)


@commands.command("show")
def show_run(
    session: SessionPath,
    experiment: str,
    run: Annotated[int, typer.Argument(help="Its number, from 1.")],
    replay: Annotated[bool, typer.Option("--replay", help="Do it again, and compare.")] = False,
    plugins: PluginOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show one run's history and best program."""
    with reporting_bad_input(), Session.read(session) as opened:
        show(run_document(opened, experiment, run), format)
        if replay:
            load_plugins(plugins)
            agrees, sentence = replaying.replay(opened, experiment, run)
            fail(sentence, status=0 if agrees else 1)
