"""The study files that come with gptui."""

from pathlib import Path

QUICK_START = "quick-start"

_FILES = Path(__file__).with_name("files").glob("*.toml")
BUILT_IN = {it.stem: it for it in sorted(_FILES, key=lambda it: (it.stem != QUICK_START, it.stem))}


def text_of(study: str) -> str:
    return BUILT_IN[study].read_text(encoding="utf-8")


def summary_of(study: str) -> str:
    """The comment on its first line."""
    return text_of(study).partition("\n")[0].removeprefix("# ")
