"""The `gptui` command. Each command imports what it needs, so that the app starts at once."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Literal, NoReturn, cast

import typer

from tui.paths import SUFFIX

BAD_INPUT = 2

SessionPath = Annotated[Path, typer.Argument(metavar="SESSION", help="A .gpsession file.")]
FormatOption = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"], typer.Option(help="How to write it.")
]
CostOption = Annotated[
    Literal["individuals", "adjusted"],
    typer.Option(help="Count individuals processed, or weight each by the share of cases scored."),
]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, max=4096, metavar="N", help="Threads. [default: one a core]")
]

commands = typer.Typer(
    help="Run genetic-programming experiments and decide which variant is better.\n\n"
    "With no command, `gptui [SESSION]` starts the app.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@commands.command("app", hidden=True)
def start_app(
    session: Annotated[Path | None, typer.Argument()] = None, workers: WorkersOption = None
) -> None:
    """Start the app."""
    opened, has_terminal = None, sys.stdin.isatty() and sys.stdout.isatty()
    if session:
        if not session.exists() and session.suffix != SUFFIX:
            _fail(f'"{session}" is not a command or a file; a new session ends in {SUFFIX}')
        from sessions import Session

        with _reporting_bad_input():
            if has_terminal or session.exists():
                opened = Session.write(session)
    if not has_terminal:
        _fail("the app needs a terminal; try `ssh -t`, or `gptui run` in a script")
    from tui.app import run_app

    raise typer.Exit(run_app(opened, workers))


@commands.command()
def run(
    session: SessionPath,
    study: Annotated[
        str | None, typer.Option(metavar="FILE|NAME", help="A study file, or a built-in study.")
    ] = None,
    workers: WorkersOption = None,
) -> None:
    """Add a study's experiments, and do all unfinished runs."""
    from tui.headless import run_session

    with _reporting_bad_input():
        raise typer.Exit(run_session(session, study, workers))


@commands.command()
def report(
    session: SessionPath, format: FormatOption = "table", cost: CostOption = "individuals"
) -> None:
    """Show each experiment's successes and effort."""
    from gpengine.stats.analysis import Analysis, Cost
    from sessions import Session
    from sessions.exports import FORMATS
    from sessions.exports.report import report_document

    with _reporting_bad_input(), Session.read(session) as opened:
        document = report_document(opened.experiments, Analysis(Cost(cost)))
    sys.stdout.write(FORMATS[format](document))


@commands.command()
def compare(
    session: SessionPath,
    baseline: Annotated[str, typer.Argument(help="The experiment to beat.")],
    candidate: Annotated[str, typer.Argument(help="The experiment that may beat it.")],
    format: FormatOption = "table",
    cost: CostOption = "individuals",
) -> None:
    """Say whether a candidate is better than a baseline."""
    import sessions
    from gpengine.stats.analysis import Analysis, Cost
    from sessions.exports import FORMATS
    from sessions.exports.comparison import comparison_document

    with _reporting_bad_input(), sessions.Session.read(session) as opened:
        comparison = sessions.compare(opened, baseline, candidate, analysis=Analysis(Cost(cost)))
        sys.stdout.write(FORMATS[format](comparison_document(comparison)))


@commands.command()
def export(
    session: SessionPath,
    runs: Annotated[bool, typer.Option("--runs", help="A row for each run.")] = False,
) -> None:
    """Write a session's data as CSV."""
    if not runs:
        _fail("say what to export: --runs")
    from sessions import Session
    from sessions.exports.runs import write_runs

    with _reporting_bad_input(), Session.read(session) as opened:
        write_runs(opened.experiments, sys.stdout)


def main() -> None:
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    arguments = sys.argv[1:]
    known = {"-h", "--help", *typer.main.get_group(commands).commands}
    if not arguments or arguments[0] not in known:
        arguments.insert(0, "app")
    try:
        commands(arguments, prog_name="gptui")
    except SystemExit as leaving:
        # All is saved by now. A thread that is still compiling could crash a normal shutdown.
        if threading.active_count() > 1 and isinstance(leaving.code, int):
            sys.stdout.flush()
            os._exit(leaving.code)
        raise


@contextmanager
def _reporting_bad_input() -> Iterator[None]:
    from gpengine import InputError

    try:
        yield
    except InputError as error:
        _fail(str(error))


def _fail(message: str) -> NoReturn:
    print(f"gptui: {message}", file=sys.stderr)
    raise typer.Exit(BAD_INPUT)
