"""The entry point of the `gptui` command. Slow imports are lazy, so the app starts at once."""

import gc
import os
import sys
import threading
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, cast

import typer

from sessions.storage import SUFFIX
from tui.cli import exports, maintenance, planning, results, running, user_files
from tui.cli.options import (
    PluginOption,
    SchedulerOption,
    WorkersOption,
    fail,
    load_plugins,
    reporting_bad_input,
)
lazy from sessions import Session
lazy from sessions.backends.choice import open_backend
lazy from tui.app import run_app

TOP_LEVEL_OPTIONS = ("-h", "--help", "--version", "--install-completion", "--show-completion")

commands = typer.Typer(
    help="Run genetic-programming experiments and decide which variant is better.\n\n"
    "With no command, `gptui [SESSION] [--workers N] [--scheduler ADDRESS] "
    "[--plugin FILE]` starts the app.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (running, user_files, results, exports, planning, maintenance):
    commands.add_typer(group.commands)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"gptui {version('gptui')}")
        raise typer.Exit


@commands.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@commands.command("app", hidden=True, context_settings={"allow_extra_args": True})
def start_app(
    context: typer.Context,
    session: Annotated[Path | None, typer.Argument()] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugins: PluginOption = None,
) -> None:
    """Start the app."""
    opened = None
    has_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    with reporting_bad_input():
        load_plugins(plugins)
    if session:
        if context.args:
            fail(f'the first word must be a command, not "{sys.argv[1]}"; see gptui --help')
        if not session.exists() and session.suffix != SUFFIX:
            fail(f'"{session}" is not a command or a file; a new session ends in {SUFFIX}')
        with reporting_bad_input():
            if has_terminal:
                opened = Session.open(session)
            elif session.exists():
                Session.read(session).close()  # A bad file is reported before the missing terminal.
    if not has_terminal:
        fail("the app needs a terminal; try `ssh -t`, or `gptui run` in a script")
    backend = None
    if workers or scheduler is not None:
        with reporting_bad_input():
            backend = open_backend(workers, scheduler)
    raise typer.Exit(run_app(opened, backend))


def main() -> None:
    """Run the subcommand that the arguments name, or start the app if they name none."""
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    arguments = sys.argv[1:]
    known = {*TOP_LEVEL_OPTIONS, *typer.main.get_group(commands).commands}
    if not arguments or arguments[0] not in known:
        arguments.insert(0, "app")
    try:
        commands(arguments, prog_name="gptui")
    except SystemExit as exit_request:
        # All is saved by now. A thread that is still compiling could crash a normal shutdown.
        if threading.active_count() > 1 and isinstance(exit_request.code, int):
            sys.stdout.flush()
            os._exit(exit_request.code)
        gc.freeze()  # A last collection of a large session would only delay the exit.
        raise
