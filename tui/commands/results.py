"""The commands that read a session's results."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tui.commands.options import (
    USUAL,
    Baseline,
    Candidate,
    FormatOption,
    MeasureOption,
    SessionPath,
    SweepName,
    fail,
    reporting_bad_input,
    show,
    standard_output,
    with_analysis,
)

if TYPE_CHECKING:
    from gpengine.stats import Analysis

commands = typer.Typer()


@commands.command()
@with_analysis(*USUAL)
def report(session: SessionPath, analysis: "Analysis", format: FormatOption = "table") -> None:
    """Show each experiment's successes and effort."""
    from sessions import Session
    from sessions.exports.report import report_document

    with Session.read(session) as opened:
        show(report_document(opened.experiments, analysis), format)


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
def export(
    session: SessionPath,
    runs: Annotated[bool, typer.Option("--runs", help="A row for each run.")] = False,
) -> None:
    """Write a session's data as CSV."""
    if not runs:
        fail("say what to export: --runs")
    from sessions import Session
    from sessions.exports.runs import write_runs

    with reporting_bad_input(), Session.read(session) as opened, standard_output() as output:
        write_runs(opened.experiments, output)
