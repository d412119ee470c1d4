"""`gptui run`: progress on standard error, and the report on standard output."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from gpengine import InputError
from gpengine.stats.analysis import Analysis
from sessions import Session, load_study
from sessions.admission import check_additions
from sessions.exports import FORMATS
from sessions.exports.report import report_document
from sessions.runner import Progress, RunError, Runner
from tui.progress_text import COMPILING, describe_pace
from tui.signals import exit_status, on_stop_signals

REDRAW_SECONDS = 0.1
LOG_SECONDS = 10


def run_session(path: Path, study_source: str | None, workers: int | None) -> int:
    """Return the exit status."""
    study = load_study(study_source) if study_source else None
    if not path.exists():
        if study is None:
            raise InputError(f"{path} does not exist; name a study with --study to create it")
        check_additions({}, study.experiments, study.seed)  # A refused study leaves no file.

    signals: list[int] = []
    on_stop_signals(signals.append)
    with Session.write(path) as session, Runner(session, workers) as runner:
        if study:
            session.add(study.experiments, study.seed)
        runner.start()
        with _progress_display() as show:
            while not runner.wait(REDRAW_SECONDS) and not signals:
                show(runner.progress())
            runner.pause()

    if signals:
        stopped = f"stopped with {_describe(runner.progress())}; run again to resume"
        print(f"gptui: {stopped}", file=sys.stderr)
        return exit_status(signals[0])
    sys.stdout.write(FORMATS["table"](report_document(session.experiments, Analysis())))
    try:
        runner.raise_if_incomplete()
    except RunError as error:
        print(f"gptui: {error}", file=sys.stderr)
        return 1
    return 0


@contextmanager
def _progress_display() -> Iterator[Callable[[Progress], None]]:
    """One line that is redrawn on a terminal, or a line now and then in a log."""
    console = Console(stderr=True)
    if console.is_terminal:
        with Live(console=console, auto_refresh=False, transient=True) as live:
            yield lambda progress: live.update(Text(_describe(progress)), refresh=True)
        return
    due, was_compiling = time.monotonic() + LOG_SECONDS, False

    def log(progress: Progress) -> None:
        nonlocal due, was_compiling
        if (not was_compiling) if progress.compiling else time.monotonic() >= due:
            print(_describe(progress), file=sys.stderr)
            due = time.monotonic() + LOG_SECONDS
        was_compiling = progress.compiling

    yield log


def _describe(progress: Progress) -> str:
    if progress.compiling and progress.running:
        return COMPILING
    saved = f"{progress.saved:,} of {progress.planned:,} runs saved"
    return f"{saved}  {describe_pace(progress)}" if progress.running else saved
