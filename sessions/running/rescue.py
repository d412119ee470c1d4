"""Copies a session that cannot be saved in its own file to somewhere that it can."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from platformdirs import user_state_path

from sessions.session import Session
from sessions.storage import SUFFIX

LONGEST_STEM = 50  # So that a rescue copy's name is never too long.


class Rescue(NamedTuple):
    """What became of a session that could not be saved in its own file."""

    cause: str
    copy: Path | None
    is_whole: bool  # Whether the copy has every finished run.

    def describe(self) -> str:
        """Tell the user what went wrong, and where the runs are now."""
        if self.is_whole:
            return f"{self.cause}. All its finished runs are now in {self.copy}"
        if self.copy:
            return f"{self.cause}. It is copied to {self.copy}, but its latest runs are NOT SAVED"
        return f"{self.cause}. No copy could be made anywhere, so what is not in its file is lost"


def rescue(session: Session, save_runs: Callable[[], None], cause: str) -> Rescue:
    """Copy the session to the first folder that takes it, and save the waiting runs there."""
    path, copy = session.path or Path("session"), None
    stem = path.stem[:LONGEST_STEM]
    for folder in _rescue_folders(path):
        names = (folder / f"{stem}-rescued-{number}{SUFFIX}" for number in count(1))
        with suppress(Exception):  # Whatever went wrong here, the next folder may do.
            folder.mkdir(parents=True, exist_ok=True)
            session.save_as(next(name for name in names if not os.path.lexists(name)))
            incomplete, copy = copy, session.path
            if incomplete:
                incomplete.unlink()
            save_runs()
            return Rescue(cause, copy, is_whole=True)
    return Rescue(cause, copy, is_whole=False)


def _rescue_folders(path: Path) -> Iterator[Path]:
    try:
        path.absolute()
    except FileNotFoundError:
        # The working folder has been deleted too, and copying has to resolve the session's path.
        with suppress(OSError):
            os.chdir(Path.home())
    else:
        yield path.parent
    yield user_state_path("gptui")
    with suppress(OSError):
        yield Path(mkdtemp(prefix="gptui-"))
