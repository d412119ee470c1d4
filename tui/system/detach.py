"""Hands a session to a background `gptui run`, which outlives this process and its login."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import mkstemp

from platformdirs import user_state_path

from gpengine import InputError
from gpengine.plugins.declaration import LOADED_CLASSES
from sessions import Session
from sessions.experiments.additions import require_plugins
from sessions.readers.text import prefix_errors
from sessions.running.runner import Runner

START_SECONDS = 30


def detach(session: Session, runner: Runner) -> None:
    """Start the background process, and return once it is the session's writer.

    This process then only follows its progress.
    """
    assert session.path
    session.claim()
    for stored in session.experiments.values():
        if stored.has_runs_to_do:
            with prefix_errors(stored.name):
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
        end_of_log = Path(log).read_text(errors="replace")[-300:]
        raise InputError(f"The background run stopped: {end_of_log}")


def _plugin_options(session: Session, folder: Path) -> list[str]:
    """Copy the session's loaded plug-ins into `folder`, and return a `--plugin` option for each.

    The user's own files may have changed since they were loaded.
    """
    declarations = {
        plugin.declaration
        for stored in session.experiments.values()
        for plugin in stored.settings.plugins
    }
    options = []
    for declaration in declarations & LOADED_CLASSES.keys():
        copy = folder / "plugins" / declaration.digest / Path(declaration.origin["file"]).name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(declaration.source, encoding="utf-8")
        options.append(f"--plugin={copy}")
    return options
