"""Names for session files, and the list of those opened lately."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from platformdirs import user_state_path

SUFFIX = ".gpsession"
RECENT_KEPT = 9


def session_path(typed: str) -> Path:
    """The file that a typed name means."""
    name = typed.strip()
    return Path(name if name.endswith(SUFFIX) else name + SUFFIX).expanduser()


def unused_path(stem: str, folder: Path = Path()) -> Path:
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def shortened(path: Path) -> str:
    for folder, prefix in ((Path.cwd(), ""), (Path.home(), "~/")):
        if path.is_relative_to(folder):
            return f"{prefix}{path.relative_to(folder)}"
    return str(path)


def recent_sessions() -> list[Path]:
    """The newest first. The list is a convenience, so trouble with it stops nothing."""
    with suppress(OSError, ValueError, TypeError):
        paths = map(Path, json.loads(_recent_file().read_bytes()))
        return [path for path in paths if path.is_file()]
    return []


def note_recent(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_sessions()]))[:RECENT_KEPT]
    with suppress(OSError):
        _recent_file().parent.mkdir(parents=True, exist_ok=True)
        _recent_file().write_text(json.dumps(list(map(str, paths))))


def _recent_file() -> Path:
    return user_state_path("gptui") / "recent.json"
