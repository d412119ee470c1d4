"""Parses and shortens file paths, and remembers the recent sessions and the theme."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from sessions.storage import SUFFIX

RECENT_KEPT = 9


def parse_path(typed: str, suffix: str = "") -> Path:
    """The path for a typed file name. Raises ValueError if no such file could be created."""
    if not (name := typed.strip()):
        raise ValueError("Type a name.")
    try:
        path = Path(name.removesuffix(suffix) + suffix).expanduser()
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # Unlike `exists`, it raises for a name that is too long or out of reach.
        if not path.parent.is_dir():
            raise ValueError(f"There is no folder {path.parent}.")
    except OSError as error:
        raise ValueError(f"That name cannot be used: {error.strerror}.") from None
    except RuntimeError as error:
        raise ValueError(str(error)) from None
    return path


def unused_path(stem: str, folder: Path = Path()) -> Path:
    """The first session file among `stem`, `stem-2`, `stem-3`... that does not exist yet."""
    path, number = folder / f"{stem}{SUFFIX}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}{SUFFIX}"
    return path


def short_path(path: Path) -> str:
    """The path for display: relative to the current or the home folder, if it is in one."""
    for find_folder, prefix in ((Path.cwd, ""), (Path.home, "~/")):
        # The folder may have been deleted, or the path may not be in it.
        with suppress(OSError, ValueError):
            return f"{prefix}{path.relative_to(find_folder())}"
    return str(path)


def recent_sessions() -> list[Path]:
    """The recently opened session files, newest first, or none if the list is unreadable."""
    with suppress(OSError, ValueError, TypeError):
        paths = map(Path, json.loads(state_file("recent.json").read_bytes()))
        return [path for path in paths if path.is_file()]
    return []


def remember_session(path: Path) -> None:
    """Put a session file at the top of the recent sessions."""
    paths = list(dict.fromkeys([path.resolve(), *recent_sessions()]))[:RECENT_KEPT]
    _write_state("recent.json", json.dumps(list(map(str, paths))))


def last_theme() -> str:
    with suppress(OSError, ValueError):
        return state_file("theme").read_text()
    return ""


def remember_theme(name: str) -> None:
    _write_state("theme", name)


def _write_state(name: str, text: str) -> None:
    with suppress(OSError):
        state_file(name).parent.mkdir(parents=True, exist_ok=True)
        state_file(name).write_text(text)


def state_file(name: str) -> Path:
    """The path of a file in the user's folder for what gptui keeps between launches."""
    return user_state_path("gptui") / name
