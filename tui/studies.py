"""The built-in studies, found without importing `sessions`, which is slow."""

from importlib.util import find_spec
from pathlib import Path

QUICK_START = "quick-start"


def built_in_studies() -> dict[str, str]:
    """The text of each study file, with the quick start first."""
    package = find_spec("sessions")
    assert package
    files = Path(package.origin or "").with_name("studies").glob("*.toml")
    ordered = sorted(files, key=lambda path: (path.stem != QUICK_START, path.stem))
    return {path.stem: path.read_text(encoding="utf-8") for path in ordered}


def summary(study: str) -> str:
    """The comment on its first line."""
    return study.partition("\n")[0].removeprefix("# ")
