"""Writes the tracebacks of the app's internal errors to a log file."""

import traceback
from datetime import datetime
from pathlib import Path

from tui.system.paths import state_file


def log_error(error: BaseException) -> Path | None:
    """Append the traceback to the log. Return the log's path, or None if it cannot be written."""
    path = state_file("errors.log")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            print(f"\n{datetime.now():%Y-%m-%d %H:%M:%S}", file=log)
            traceback.print_exception(error, file=log)
    except OSError:
        return None
    return path
