"""Lists the study files that come with gptui."""

from pathlib import Path

QUICK_START = "quick-start"

_FOLDER = Path(__file__).with_name("files")
_FILES = sorted(_FOLDER.glob("*.toml"), key=lambda path: (path.stem != QUICK_START, path.stem))
BUILT_IN = {path.stem: path for path in _FILES}


def text_of(study: str) -> str:
    return BUILT_IN[study].read_text(encoding="utf-8")


def summary_of(study: str) -> str:
    """Return the comment on the first line of a built-in study."""
    return text_of(study).partition("\n")[0].removeprefix("# ")
