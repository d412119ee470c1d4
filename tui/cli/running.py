"""The commands `run`, `decide`, `tune` and `confirm`, which do runs, and `studies`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from gpengine.stats.measures import DEFAULT_MEASURE
from sessions.formats import Format
from sessions.studies.built_in import BUILT_IN, summary_of, text_of
from tui.cli.analysis_options import AnalysisCommand, VerdictCommand
from tui.cli.options import (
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
    load_plugins,
    options_for,
    print_document,
    standard_output,
)
lazy import sessions
lazy from sessions import Race, Session, compare, load_study
lazy from sessions.backends.choice import open_backend
lazy from sessions.experiments.additions import check_additions
lazy from sessions.reports.comparison import comparison_document
lazy from sessions.reports.summary import report_document
lazy from sessions.reports.tuning import tuning_document
lazy from tui.cli.progress import run_with_progress

commands = typer.Typer()
StudyOption = Annotated[
    str | None,
    typer.Option(metavar="FILE|NAME", help=f"A study file, or one of: {', '.join(BUILT_IN)}."),
]


@commands.command(cls=AnalysisCommand)
def run(
    context: typer.Context,
    session: SessionPath,
    study: StudyOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
) -> None:
    """Add a study's experiments, and do all unfinished runs."""
    load_plugins(plugins)
    backend = open_backend(workers, scheduler)
    with _open_with_study(session, study) as opened:
        run_with_progress(opened, backend)
        print_document(report_document(opened.experiments, context.obj), Format.TABLE)


@commands.command()
def studies(name: Annotated[str | None, typer.Argument(help="The study to print.")] = None) -> None:
    """List the built-in studies, or print one's file to copy and change."""
    if name and name not in BUILT_IN:
        fail(f'there is no study "{name}"; the built-in studies are {", ".join(BUILT_IN)}')
    listing = "".join(f"{study:<20}{summary_of(study)}\n" for study in BUILT_IN)
    with standard_output() as output:
        output.write(text_of(name) if name else listing)


@commands.command(cls=VerdictCommand)
def decide(
    context: typer.Context,
    session: SessionPath,
    baseline: Baseline,
    candidate: Candidate,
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
    race = options_for(Race, context, analysis=context.obj)
    load_plugins(plugins)
    backend = open_backend(workers, scheduler)
    with _open_existing(session) as opened:
        opened.set_race(baseline, candidate, race)
        run_with_progress(opened, backend)
        comparison = compare(opened, baseline, candidate, race.measure, context.obj)
        print_document(comparison_document(comparison), format)


@commands.command(cls=VerdictCommand)
def confirm(
    context: typer.Context,
    session: SessionPath,
    sweep: SweepName,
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
    backend = open_backend(workers, scheduler)
    with _open_existing(session) as opened:
        rival, best = sessions.confirm(opened, sweep, runs, context.obj)
        run_with_progress(opened, backend)
        comparison = compare(opened, rival, best, analysis=context.obj)
        print_document(comparison_document(comparison), format)


@commands.command(cls=VerdictCommand)
def tune(
    context: typer.Context,
    session: SessionPath,
    sweep: SweepName,
    cap: Annotated[
        int | None, typer.Option(help="Stop at this many runs of a member. [default: 1000]")
    ] = None,
    study: StudyOption = None,
    measure: MeasureOption = DEFAULT_MEASURE,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Race a sweep's members, drop those that are beaten, and confirm the winner."""
    options = options_for(sessions.Tuning, context, analysis=context.obj)
    load_plugins(plugins)
    backend = open_backend(workers, scheduler)
    with _open_with_study(session, study) as opened:
        sessions.tune(opened, sweep, options)
        run_with_progress(opened, backend)
        print_document(tuning_document(opened.experiments, sweep), format)


@contextmanager
def _open_with_study(path: Path, study: str | None) -> Iterator[Session]:
    """Open a session to write, and add the study's experiments. With a study, it may be new."""
    loaded = load_study(study) if study else None
    if not path.exists():
        if loaded is None:
            fail(f"{path} does not exist; name a study with --study to create it")
        check_additions({}, loaded.experiments, loaded.seed)  # A refused study leaves no file.
    with Session.write(path) as session:
        if loaded:
            session.add(loaded.experiments, loaded.seed)
        yield session


def _open_existing(path: Path) -> Session:
    if not path.exists():
        fail(f"{path} does not exist")
    return Session.write(path)
