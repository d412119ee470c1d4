"""Does a session's runs for a command, and shows their progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from sessions import Session
from sessions.backends.base import Backend
from sessions.running.progress import Progress
from sessions.running.runner import RunError, Runner
from sessions.storage.database import SessionError
from tui.cli.options import BAD_INPUT, fail
from tui.progress_text import COMPILING, describe_pace
from tui.system.session_closer import SessionCloser
from tui.system.signals import exit_status, on_stop_signals

REDRAW_SECONDS = 0.1
LOG_SECONDS = 10


def run_with_progress(session: Session, backend: Backend) -> None:
    """Do all unfinished runs, or end the command and say why not."""
    signals: list[int] = []
    session.claim()
    runner = Runner(session, backend)
    closer = SessionCloser(session, runner)

    def stop(number: int) -> None:
        signals.append(number)
        closer.close()

    def exit_message() -> str:
        return f"gptui: {closer.rescue.describe()}\n" if closer.rescue else ""

    try:
        with on_stop_signals(stop, exit_message), closing(backend), closing(closer):
            runner.start()
            with _progress_display() as show:
                while not runner.wait(REDRAW_SECONDS) and not signals:
                    show(runner.progress())
        if closer.rescue:
            return  # It is reported below, however the block ended.
        if signals:
            stopped = f"stopped with {_describe(runner.progress())}; run again to resume"
            fail(stopped, exit_status(signals[0]))
        runner.raise_if_incomplete()
    except RunError as error:
        fail(str(error), status=1)
    except SessionError as error:
        if not closer.rescue:
            advice = "run it again, or copy it elsewhere and run that"
            fail(f"{error}. Its saved runs are kept: {advice}")
    finally:
        if closer.rescue:
            fail(closer.rescue.describe(), exit_status(signals[0]) if signals else BAD_INPUT)


@contextmanager
def _progress_display() -> Iterator[Callable[[Progress], None]]:
    """Yield a function that shows progress: one redrawn line, or in a log a line now and then."""
    console = Console(stderr=True)
    if console.is_terminal:
        with Live(console=console, auto_refresh=False, transient=True) as live:
            yield lambda progress: live.update(Text(_describe(progress)), refresh=True)
        return
    due, was_compiling = time.monotonic() + LOG_SECONDS, False

    def log(progress: Progress) -> None:
        nonlocal due, was_compiling
        # Compiling is announced once, when it starts.
        is_due = not was_compiling if progress.compiling else time.monotonic() >= due
        if is_due:
            print(_describe(progress), file=sys.stderr)
            due = time.monotonic() + LOG_SECONDS
        was_compiling = progress.compiling

    yield log


def _describe(progress: Progress) -> str:
    if progress.compiling and progress.running:
        return COMPILING
    saved = f"{progress.saved:,} of {progress.planned:,} runs saved"
    return f"{saved}  {describe_pace(progress)}" if progress.running else saved
