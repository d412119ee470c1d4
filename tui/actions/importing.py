"""Bringing in a plug-in, or another system's results."""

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
from tui.forms.form import Form, FormField, Texts, filled
from tui.system.paths import typed_path

FILES_HELP = "CSV files, ECJ's short statistics or DEAP's logbooks. job.*.stat names several."


class _Reading(NamedTuple):
    results: Results
    options: ImportOptions
    new_runs: int


async def _plug_in(context: ActionContext) -> None:
    hint = "A Python file of your own plug-ins. It is run now, and again if you change it and ask."
    files = sorted(map(str, Path().glob("*.py")))
    if path := await context.ask(Prompt("Load a plug-in", hint, "", typed_path, files)):
        names = [f"{it.name}@{it}" for it in await context.attempt(load_plugin, path)]
        if any(each.never_started for each in context.session.experiments.values()):
            await context.attempt(context.runner.pause)
            await context.add_work(retry_with_latest, context.session)
        context.say(
            f"Loaded {listed(names)}. The form now has {'it' if len(names) == 1 else 'them'}."
        )


async def _import(context: ActionContext) -> None:
    read_once = lru_cache(maxsize=1)(read_results)

    def read(texts: Texts) -> _Reading:
        files = _files(texts.pop("files"))
        options = ImportOptions.model_validate(filled(texts))
        incoming = plan_import(context.session, results := read_once(files, options), options)
        return _Reading(results, options, sum(len(each.labels) for each in incoming))

    known = [str(it) for suffix in ("csv", "stat", "txt") for it in Path().glob(f"*.{suffix}")]
    fields = [FormField("files", "Files", FILES_HELP, completions=sorted(known))]
    fields += [FormField.of(ImportOptions, key) for key in ImportOptions.model_fields]
    form = Form(
        "Import results from another system",
        fields,
        {},
        read,
        preview=_preview,
        place_fault=lambda it: Fault(
            it.key if it.key in ImportOptions.model_fields else "files", it.message
        ),
    )
    if answer := await context.ask(form):
        gains = await context.attempt(save_results, context.session, answer.results, answer.options)
        context.dashboard.choose(selected=next(iter(gains)), filter="")
        context.say(describe_gains(context.session, gains))


def _files(typed: str) -> tuple[Path, ...]:
    try:
        patterns = [typed] if glob(expanduser(typed)) else shlex.split(typed)  # noqa: PTH111, PTH207
    except ValueError as error:
        raise SettingError("files", str(error)) from None
    if not patterns:
        raise SettingError("files", "is required")
    found = (sorted(glob(expanduser(it))) or [it] for it in patterns)  # noqa: PTH111, PTH207
    return tuple(Path(name) for names in found for name in names)


def _preview(reading: _Reading) -> str:
    results, _, new = reading
    runs = [run for each in results.values() for run in each]
    solved = sum(bool(run.outcome["solved"]) for run in runs)
    names = next(iter(results)) if len(results) == 1 else count(len(results), "experiment")
    return f"Read {count(len(runs), 'run')} of {names}, {solved:,} solved. Enter adds {new:,}."


ACTIONS = [
    Action("I", "Import", "Import results from CSV, ECJ or DEAP", _import),
    Action("U", "Use plug-in", "Load a Python file of your own operators or problems", _plug_in),
]
