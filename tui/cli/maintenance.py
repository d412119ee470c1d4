"""The commands `merge`, `verify` and `stop`, which look after session files."""

from pathlib import Path
from typing import Annotated

import typer

from tui.cli.options import PluginOption, SessionPath, fail, load_plugins, reporting_bad_input
lazy import sessions
lazy from sessions import Session
lazy from sessions.formats.numbers import count
lazy from sessions.integrity.damage import CheckResult, Status, TolerantSession

commands = typer.Typer()


@commands.command()
def merge(
    session: SessionPath,
    others: Annotated[
        list[Path], typer.Argument(help="Sessions to add to it. They are not changed.")
    ],
    plugins: PluginOption = None,
) -> None:
    """Add other sessions' experiments and sound runs, without counting a run twice."""
    results: list[CheckResult] = []

    def report(result: CheckResult) -> None:
        print(result.message)
        results.append(result)

    with reporting_bad_input():
        load_plugins(plugins)
        for other in others:
            with TolerantSession.read(other) as source, TolerantSession.write(session) as target:
                print(f"{other}: {count(sessions.merge(target, source, report), 'new run')}")
    if any(result.status is Status.DAMAGED for result in results):
        fail("all that is sound was merged, but some damage was met", status=1)


@commands.command()
def verify(
    session: SessionPath,
    runs: Annotated[int, typer.Option(min=0, help="How many of each experiment to replay.")] = 3,
    every_run: Annotated[bool, typer.Option("--all", help="Replay every run.")] = False,
    repair: Annotated[
        bool, typer.Option("--repair", help="Replace damaged runs by replaying their seeds.")
    ] = False,
    plugins: PluginOption = None,
) -> None:
    """Check everything in the file, and replay some of its runs from their seeds."""
    with reporting_bad_input():
        load_plugins(plugins)
        verification = sessions.verify(
            session,
            None if every_run else runs,
            repair=repair,
            report=lambda result: print(result.message, flush=True),
        )
    if not verification.is_sound:
        salvage = (
            f"merge a sound copy into it, or keep what is sound with `gptui merge NEW {session}`"
        )
        fail(f"{session} is damaged; {salvage if repair else 'try --repair'}", status=1)


@commands.command()
def stop(session: SessionPath) -> None:
    """Have the gptui that is running a session save and let go of it."""
    with reporting_bad_input():
        Session.read(session).close()
        with Session.open(session) as opened:
            opened.claim(by_asking=True)
