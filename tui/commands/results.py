"""The commands that read a session's results."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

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

if TYPE_CHECKING:
    from gpengine.stats import Analysis

commands = typer.Typer()


@commands.command()
@with_analysis(*USUAL)
def report(
    session: SessionPath,
    analysis: "Analysis",
    experiments: Names = None,
    format: FormatOption = "table",
) -> None:
    """Show each experiment's successes and effort."""
    from sessions import Session
    from sessions.analysis.pooling import named
    from sessions.exports.report import report_document

    with Session.read(session) as opened:
        names = named(opened.experiments, experiments) if experiments else opened.experiments
        show(report_document({it: opened.experiments[it] for it in names}, analysis), format)


@commands.command()
@with_analysis(*USUAL, "best_of", "budget")
def measures(
    session: SessionPath, experiment: str, analysis: "Analysis", format: FormatOption = "table"
) -> None:
    """Show every measure of one experiment."""
    from sessions import Session
    from sessions.exports.measures import measures_document

    with Session.read(session) as opened:
        show(measures_document(opened, experiment, analysis), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def compare(
    session: SessionPath,
    baseline: Baseline,
    candidate: Candidate,
    analysis: "Analysis",
    measure: MeasureOption = "effort_ratio",
    format: FormatOption = "table",
) -> None:
    """Say whether a candidate is better than a baseline."""
    import sessions
    from sessions.exports.comparison import comparison_document

    with sessions.Session.read(session) as opened:
        comparison = sessions.compare(opened, baseline, candidate, measure, analysis)
        show(comparison_document(comparison), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def sweep(
    session: SessionPath,
    sweep: SweepName,
    analysis: "Analysis",
    measure: Annotated[
        Literal["success_effort_ratio", "efficiency_ratio", "final_error", "test_error"],
        typer.Option(help="What the verdicts rest on."),
    ] = "success_effort_ratio",
    format: FormatOption = "table",
) -> None:
    """Pool a sweep's members, and look for a trend across them."""
    from sessions import Session
    from sessions.exports.sweep import sweep_document

    with Session.read(session) as opened:
        show(sweep_document(opened.experiments, sweep, measure, analysis), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def verdicts(
    session: SessionPath,
    analysis: "Analysis",
    experiments: Names = None,
    baseline: BaselineOption = None,
    measure: MeasureOption = "effort_ratio",
    format: FormatOption = "table",
) -> None:
    """Judge each experiment against its baseline."""
    from sessions.exports.verdicts import verdicts_document

    with opened_subject(session, experiments, analysis, measure, baseline) as subject:
        show(verdicts_document(subject.comparisons(subject.names)), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def pairs(
    session: SessionPath,
    analysis: "Analysis",
    experiments: Names = None,
    measure: MeasureOption = "effort_ratio",
    format: FormatOption = "table",
) -> None:
    """Judge each experiment against each other."""
    from sessions.exports.verdicts import all_pairs_document

    with opened_subject(session, experiments, analysis, measure) as it:
        show(all_pairs_document(it.session.experiments, it.names, it.measure, analysis), format)


@commands.command()
@with_analysis(*USUAL)
def problems(
    session: SessionPath,
    analysis: "Analysis",
    experiments: Names = None,
    measure: MeasureOption = "effort_ratio",
    format: FormatOption = "table",
) -> None:
    """Show each variant's figure on each problem."""
    from sessions.exports.problems import problems_document

    with opened_subject(session, experiments, analysis, measure) as subject:
        show(problems_document(subject.experiments, subject.measure, analysis), format)


@commands.command()
@with_analysis()
def diff(
    session: SessionPath,
    analysis: "Analysis",
    experiments: Names = None,
    format: FormatOption = "table",
) -> None:
    """Show the settings in which experiments differ."""
    from sessions.exports.settings import differences_document

    with opened_subject(session, experiments, analysis) as subject:
        show(differences_document(subject.experiments), format)


@commands.command("show")
def show_run(
    session: SessionPath,
    experiment: str,
    run: Annotated[int, typer.Argument(help="Its number, from 1.")],
    replay: Annotated[bool, typer.Option("--replay", help="Do it again, and compare.")] = False,
    plugins: PluginOption = None,
    format: FormatOption = "table",
) -> None:
    """Show one run's history and best program."""
    from sessions import Session
    from sessions.exports.one_run import run_document
    from sessions.running import replay as replaying

    with reporting_bad_input(), Session.read(session) as opened:
        show(run_document(opened, experiment, run), format)
        if replay:
            load_plugins(plugins)
            agrees, sentence = replaying.replay(opened, experiment, run)
            fail(sentence, status=0 if agrees else 1)
