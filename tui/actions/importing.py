"""Actions that load a plug-in file, or import another GP system's results."""

import shlex
from functools import lru_cache
from glob import glob
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from gpengine.schema.settings import Fault, SettingError
from sessions import load_plugin
from sessions.formats.numbers import count, listed
from sessions.importing import (
    Results,
    describe_gains,
    plan_import,
    read_results,
    save_results,
)
from sessions.plugins import retry_with_latest
from sessions.readers.results.options import ImportOptions
from tui.actions.context import Action, ActionContext
from tui.dialogs.questions import Prompt
from tui.forms.form import Form, FormField, Texts, filled_fields
from tui.system.paths import parse_path

FILES_HELP = "CSV files, ECJ's short statistics or DEAP's logbooks. job.*.stat names several."


class _PendingImport(NamedTuple):
    """The results that the import form has read, before they are added to the session."""

    results: Results
    options: ImportOptions
    new_runs: int


async def _load_plugin(context: ActionContext) -> None:
    hint = "A Python file of your own plug-ins. It is run now, and again if you change it and ask."
    files = sorted(map(str, Path().glob("*.py")))
    if path := await context.ask(Prompt("Load a plug-in", hint, "", parse_path, files)):
        plugins = await context.run_blocking(load_plugin, path)
        names = [f"{plugin.name}@{plugin}" for plugin in plugins]
        if any(stored.never_started for stored in context.session.experiments.values()):
            await context.run_blocking(context.runner.pause)
            await context.add_work(retry_with_latest, context.session)
        pronoun = "it" if len(names) == 1 else "them"
        context.notify(f"Loaded {listed(names)}. The form now has {pronoun}.")


async def _import_results(context: ActionContext) -> None:
    read_once = lru_cache(maxsize=1)(read_results)

    def read(texts: Texts) -> _PendingImport:
        files = _expand_files(texts.pop("files"))
        options = ImportOptions.model_validate(filled_fields(texts))
        results = read_once(files, options)
        incoming = plan_import(context.session, results, options)
        new_runs = sum(len(experiment.labels) for experiment in incoming)
        return _PendingImport(results, options, new_runs)

    def locate_fault(fault: Fault) -> Fault:
        key = fault.key if fault.key in ImportOptions.model_fields else "files"
        return Fault(key, fault.message)

    known = [str(path) for suffix in ("csv", "stat", "txt") for path in Path().glob(f"*.{suffix}")]
    fields = [FormField("files", "Files", FILES_HELP, completions=sorted(known))]
    fields += [FormField.of(ImportOptions, key) for key in ImportOptions.model_fields]
    form = Form(
        "Import results from another system",
        fields,
        {},
        read,
        preview=_preview,
        locate_fault=locate_fault,
    )
    if answer := await context.ask(form):
        gains = await context.run_blocking(
            save_results, context.session, answer.results, answer.options
        )
        context.dashboard.set_options(selected=next(iter(gains)), filter="")
        context.notify(describe_gains(context.session, gains))


def _expand_files(typed: str) -> tuple[Path, ...]:
    """The files that the text names: one name or glob pattern, or several as in a shell."""
    try:
        patterns = [typed] if _matching_files(typed) else shlex.split(typed)
    except ValueError as error:
        raise SettingError("files", str(error)) from None
    if not patterns:
        raise SettingError("files", "is required")
    names = []
    for pattern in patterns:
        names += _matching_files(pattern) or [pattern]
    return tuple(map(Path, names))


def _matching_files(pattern: str) -> list[str]:
    return sorted(glob(expanduser(pattern)))  # noqa: PTH111, PTH207


def _preview(pending: _PendingImport) -> str:
    results, _, new = pending
    runs = [run for experiment_runs in results.values() for run in experiment_runs]
    solved = sum(bool(run.outcome["solved"]) for run in runs)
    names = next(iter(results)) if len(results) == 1 else count(len(results), "experiment")
    return f"Read {count(len(runs), 'run')} of {names}, {solved:,} solved. Enter adds {new:,}."


ACTIONS = [
    Action("I", "Import", "Import results from CSV, ECJ or DEAP", _import_results),
    Action(
        "U", "Use plug-in", "Load a Python file of your own operators or problems", _load_plugin
    ),
]
