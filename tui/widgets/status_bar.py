"""The top line: which session is open, whether it is saved, and how the runs are going."""

from pathlib import Path

from rich.text import Text
from textual.containers import Horizontal
from textual.widgets import Static

from sessions.formats.numbers import amount
from sessions.running.progress import Progress
from tui.progress_text import describe_pace


class StatusText(Static):
    """Text that is redrawn only when it changes."""

    def show(self, content: Text) -> None:
        if content != self.content:
            self.update(content)


class StatusBar(Horizontal):
    """One line, with the session's file name on the left and its progress on the right."""

    def __init__(self) -> None:
        self._file, self._activity = StatusText(id="file"), StatusText(id="activity")
        super().__init__(self._file, self._activity, classes="bar")

    def show(self, path: Path | None, progress: Progress, engine_notice: str) -> None:
        saved = ("NOT SAVED", "bold reverse") if progress.save_error else ("saved", "dim")
        name = path.name if path else ""
        self._file.show(Text.assemble(("gptui  ", "bold"), name))
        activity = Text.assemble(saved, "  ", engine_notice or _activity(progress))
        self._activity.show(activity)


def _activity(progress: Progress) -> str:
    if progress.has_other_writer:
        rate = f"  {amount(progress.runs_per_second)} runs/s" if progress.runs_per_second else ""
        return f"following at {progress.saved:,}/{progress.planned:,}{rate}"
    if progress.running:
        return describe_pace(progress)
    if progress.saved == progress.planned:
        return f"all {progress.saved:,} runs done" if progress.planned else ""
    state = f"{len(progress.failures)} failed" if progress.failures else "paused"
    return f"{state} at {progress.saved:,}/{progress.planned:,}; p resumes"
