"""Names for session files, and what is remembered between launches."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from platformdirs import user_state_path

from sessions.storage import SUFFIX

RECENT_KEPT = 9


def typed_path(typed: str, suffix: str = "") -> Path:
    """The file that a typed name means, or a ValueError if it could not be made."""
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
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def shortened(path: Path) -> str:
    for find_folder, prefix in ((Path.cwd, ""), (Path.home, "~/")):
        with suppress(
            OSError, ValueError
        ):  # The folder has been deleted, or the path is not in it.
            return f"{prefix}{path.relative_to(find_folder())}"
    return str(path)


def recent_sessions() -> list[Path]:
    """The newest first. The list is a convenience, so trouble with it stops nothing."""
    with suppress(OSError, ValueError, TypeError):
        paths = map(Path, json.loads(state_file("recent.json").read_bytes()))
        return [path for path in paths if path.is_file()]
    return []


def note_recent(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_sessions()]))[:RECENT_KEPT]
    _remember("recent.json", json.dumps(list(map(str, paths))))


def last_theme() -> str:
    with suppress(OSError, ValueError):
        return state_file("theme").read_text()
    return ""


def note_theme(name: str) -> None:
    _remember("theme", name)


def _remember(name: str, text: str) -> None:
    with suppress(OSError):
        state_file(name).parent.mkdir(parents=True, exist_ok=True)
        state_file(name).write_text(text)


def state_file(name: str) -> Path:
    return user_state_path("gptui") / name
