"""Starting a `gptui run` that outlives this process and its login."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import mkstemp

from platformdirs import user_state_path

from gpengine import InputError
from gpengine.plugins.declaration import RECORDS
from sessions import Session
from sessions.experiments.additions import require_plugins
from sessions.readers.text import naming
from sessions.running.runner import Runner

START_SECONDS = 30


def detach(session: Session, runner: Runner) -> None:
    """Return once the other process is the writer. This one then follows it."""
    assert session.path
    session.claim()
    for stored in session.experiments.values():
        if stored.has_runs_to_do:
            with naming(stored.name):
                require_plugins(stored.settings)
    runner.pause()
    try:
        folder = user_state_path("gptui", ensure_exists=True)
        options = [*runner.backend.options, *_plugin_options(session, folder)]
        # With -P, a file in the current folder cannot stand in for a module.
        command = [sys.executable, "-P", "-m", "tui", "run", str(session.path.resolve()), *options]
        handle, log = mkstemp(".log", f"{session.path.stem}-", folder)
        with os.fdopen(handle, "w") as output:
            session.release()
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
    except OSError as error:
        raise InputError(f"it cannot be detached: {error}") from None
    deadline = time.monotonic() + START_SECONDS
    while not session.follow() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    runner.watcher.look()
    if process.poll():
        raise InputError(
            f"The background run stopped: {Path(log).read_text(errors='replace')[-300:]}"
        )


def _plugin_options(session: Session, folder: Path) -> list[str]:
    """Copies of the versions that the user has loaded here, since their files may have changed."""
    plugins = (plugin for each in session.experiments.values() for plugin in each.settings.plugins)
    options = []
    for declaration in {each.declaration for each in plugins} & RECORDS.keys():
        copy = folder / "plugins" / declaration.digest / Path(declaration.origin["file"]).name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(declaration.source, encoding="utf-8")
        options.append(f"--plugin={copy}")
    return options
