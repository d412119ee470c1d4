"""Loads the plug-ins that the user has named or installed. No other code is ever run."""

from importlib.metadata import entry_points
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

lazy from gpengine import Experiment, InputError
lazy from gpengine.plugins.declaration import LATEST_VERSIONS, Declaration
lazy from gpengine.plugins.loading import load_file
lazy from sessions.readers.text import prefix_errors, read_text
lazy from sessions.session import Session

ENTRY_POINT_GROUP = "gptui.plugins"


def load_plugin(file: str | PathLike[str]) -> list[Declaration]:
    """Run a Python file, so that experiments can use the plug-ins that it declares."""
    with prefix_errors(file):
        source = read_text(Path(file))
    return load_file(Path(file), source)


def load_installed_plugins() -> None:
    """Load the plug-ins that installed packages declare as entry points."""
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found = find_spec(entry.module)
        except ImportError:
            found = None
        if not (found and found.origin):
            raise InputError(f'the installed plug-in "{entry.name}" has no module {entry.module}')
        load_plugin(found.origin)


def retry_with_latest(session: Session) -> None:
    """Move the experiments that failed before their first run to the versions loaded last."""
    retries = []
    for stored in session.experiments.values():
        plugins = stored.settings.plugins
        if stored.never_started and any(
            LATEST_VERSIONS.get(used.name, used) != used for used, _ in plugins
        ):
            table = stored.settings.model_dump()
            settings = {declaration.name: dict(values) for declaration, values in plugins}
            retries.append(
                Experiment.checked(table | {"plugins": settings, "exact_seed": stored.seed})
            )
    session.add(retries)
