"""The commands that do runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tui.commands.options import (
    USUAL,
    Baseline,
    Candidate,
    FormatOption,
    MeasureOption,
    PluginOption,
    SchedulerOption,
    SessionPath,
    SweepName,
    WorkersOption,
    fail,
    given,
    load_plugins,
    show,
    standard_output,
    with_analysis,
)
from tui.studies import built_in_studies, summary

if TYPE_CHECKING:
    from gpengine.stats import Analysis
    from sessions import Session

commands = typer.Typer()


@commands.command()
@with_analysis()
def run(
    session: SessionPath,
    analysis: "Analysis",
    study: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|NAME", help=f"A study file, or one of: {', '.join(built_in_studies())}."
        ),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
) -> None:
    """Add a study's experiments, and do all unfinished runs."""
    from sessions import Session, load_study
    from sessions.admission import check_additions
    from sessions.exports.report import report_document
    from sessions.running.places import open_place
    from tui.commands.headless import run_with_progress

    load_plugins(plugins)
    loaded = load_study(study) if study else None
    if not session.exists():
        if loaded is None:
            fail(f"{session} does not exist; name a study with --study to create it")
        check_additions({}, loaded.experiments, loaded.seed)  # A refused study leaves no file.
    place = open_place(workers, scheduler)
    with Session.write(session) as opened:
        if loaded:
            opened.add(loaded.experiments, loaded.seed)
        run_with_progress(opened, place)
        show(report_document(opened.experiments, analysis), "table")


@commands.command()
def studies(name: Annotated[str | None, typer.Argument(help="The study to print.")] = None) -> None:
    """List the built-in studies, or print one's file to copy and change."""
    texts = built_in_studies()
    if name and name not in texts:
        fail(f'there is no study "{name}"; the built-in studies are {", ".join(texts)}')
    listing = "".join(f"{each:<20}{summary(text)}\n" for each, text in texts.items())
    with standard_output() as output:
        output.write(texts[name] if name else listing)


@commands.command()
@with_analysis(*USUAL, "margin")
def decide(
    session: SessionPath,
    baseline: Baseline,
    candidate: Candidate,
    analysis: "Analysis",
    cap: Annotated[
        int | None, typer.Option(help="Give up at this many runs a side. [default: 10000]")
    ] = None,
    measure: MeasureOption = "effort_ratio",
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
    format: FormatOption = "table",
) -> None:
    """Add runs to a pair until it is decided.

    That is, until one is better, they are equivalent within the margin, or the cap is reached.
    """
    from sessions import Race, compare
    from sessions.exports.comparison import comparison_document
    from sessions.running.places import open_place
    from tui.commands.headless import run_with_progress

    race = Race.checked(given(cap=cap, measure=measure, analysis=analysis))
    load_plugins(plugins)
    place = open_place(workers, scheduler)
    with _existing(session) as opened:
        opened.set_race(baseline, candidate, race)
        run_with_progress(opened, place)
        comparison = compare(opened, baseline, candidate, race.measure, analysis)
        show(comparison_document(comparison), format)


@commands.command()
@with_analysis(*USUAL, "margin")
def confirm(
    session: SessionPath,
    sweep: SweepName,
    analysis: "Analysis",
    runs: Annotated[
        int | None, typer.Option(help="Fresh runs a side. [default: as before]")
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
    format: FormatOption = "table",
) -> None:
    """Rerun a sweep's best, and its baseline, on fresh seeds."""
    import sessions
    from sessions.exports.comparison import comparison_document
    from sessions.exports.measures import measures_document
    from sessions.running.places import open_place
    from tui.commands.headless import run_with_progress

    load_plugins(plugins)
    place = open_place(workers, scheduler)
    with _existing(session) as opened:
        *baseline, best = sessions.confirm(opened, sweep, runs, analysis)
        run_with_progress(opened, place)
        if baseline:
            comparison = sessions.compare(opened, baseline[0], best, analysis=analysis)
            show(comparison_document(comparison), format)
        else:
            show(measures_document(opened, best, analysis), format)


def _existing(path: Path) -> "Session":
    from sessions import Session

    if not path.exists():
        fail(f"{path} does not exist")
    return Session.write(path)
