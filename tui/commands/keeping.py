"""The commands that look after session files."""

from pathlib import Path
from typing import Annotated

import typer

from tui.commands.options import PluginOption, SessionPath, fail, load_plugins, reporting_bad_input
lazy import sessions
lazy from sessions import Session
lazy from sessions.running import replay
lazy from sessions.wording.figures import count

commands = typer.Typer()


@commands.command()
def merge(
    session: SessionPath,
    others: Annotated[
        list[Path], typer.Argument(help="Sessions to add to it. They are not changed.")
    ],
) -> None:
    """Add other sessions' experiments and runs, without counting a run twice."""
    with reporting_bad_input():
        for other in others:
            with sessions.Session.read(other) as source, sessions.Session.write(session) as target:
                print(f"{other}: {count(sessions.merge(target, source), 'new run')}")


@commands.command()
def verify(
    session: SessionPath,
    runs: Annotated[int, typer.Option(min=1, help="How many of each experiment.")] = 3,
    plugins: PluginOption = None,
) -> None:
    """Check the file, and replay a sample of its runs from their seeds."""
    with reporting_bad_input(), Session.read(session) as opened:
        load_plugins(plugins)
        results = []
        for agrees, sentence in replay.verify(opened, runs):
            print(sentence, flush=True)
            results.append(agrees)
    if False in results:
        fail("some runs differ from those that are stored", status=1)


@commands.command()
def stop(session: SessionPath) -> None:
    """Have the gptui that is running a session save and let go of it."""
    with reporting_bad_input():
        Session.read(session).close()
        with Session.open(session) as opened:
            opened.claim(by_asking=True)
