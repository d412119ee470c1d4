"""The commands that do runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gpengine.stats.measures import DEFAULT_MEASURE
from sessions.built_in_studies import BUILT_IN, summary_of, text_of
from sessions.exports import Format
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
lazy import sessions
lazy from sessions import Race, Session, compare, load_study
lazy from sessions.admission import check_additions
lazy from sessions.exports.comparison import comparison_document
lazy from sessions.exports.report import report_document
lazy from sessions.running.places import open_place
lazy from tui.commands.headless import run_with_progress

if TYPE_CHECKING:  # A lazy import would be loaded when the options are read.
    from gpengine.stats import Analysis

commands = typer.Typer()


@commands.command()
@with_analysis()
def run(
    session: SessionPath,
    analysis: Analysis,
    study: Annotated[
        str | None,
        typer.Option(metavar="FILE|NAME", help=f"A study file, or one of: {', '.join(BUILT_IN)}."),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
) -> None:
    """Add a study's experiments, and do all unfinished runs."""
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
        show(report_document(opened.experiments, analysis), Format.TABLE)


@commands.command()
def studies(name: Annotated[str | None, typer.Argument(help="The study to print.")] = None) -> None:
    """List the built-in studies, or print one's file to copy and change."""
    if name and name not in BUILT_IN:
        fail(f'there is no study "{name}"; the built-in studies are {", ".join(BUILT_IN)}')
    listing = "".join(f"{each:<20}{summary_of(each)}\n" for each in BUILT_IN)
    with standard_output() as output:
        output.write(text_of(name) if name else listing)


@commands.command()
@with_analysis(*USUAL, "margin")
def decide(
    session: SessionPath,
    baseline: Baseline,
    candidate: Candidate,
    analysis: Analysis,
    cap: Annotated[
        int | None, typer.Option(help="Give up at this many runs a side. [default: 10000]")
    ] = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Add runs to a pair until it is decided.

    That is, until one is better, they are equivalent within the margin, or the cap is reached.
    """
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
    analysis: Analysis,
    runs: Annotated[
        int | None, typer.Option(help="Fresh runs a side. [default: as before]")
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Rerun a sweep's best, and its baseline or the runner-up, on fresh seeds."""
    load_plugins(plugins)
    place = open_place(workers, scheduler)
    with _existing(session) as opened:
        rival, best = sessions.confirm(opened, sweep, runs, analysis)
        run_with_progress(opened, place)
        show(comparison_document(sessions.compare(opened, rival, best, analysis=analysis)), format)


def _existing(path: Path) -> Session:
    if not path.exists():
        fail(f"{path} does not exist")
    return Session.write(path)
