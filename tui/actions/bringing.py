"""Bringing in a plug-in, or another system's results."""

import shlex
from functools import lru_cache
from glob import glob
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple

from gpengine.settings import Fault, SettingError
from sessions import load_plugin
from sessions.importing.entering import (
    Results,
    describe_gains,
    enter_results,
    plan_arrivals,
    read_results,
)
from sessions.importing.terms import Terms
from sessions.plugins import retry_with_latest
from sessions.wording.figures import count, listed
from tui.actions.bench import Action, Bench
from tui.dialogs import Prompt
from tui.forms.form import Form, FormField, Texts, filled
from tui.paths import typed_path

FILES_HELP = "CSV files, ECJ's short statistics or DEAP's logbooks. job.*.stat names several."


class _Reading(NamedTuple):
    results: Results
    terms: Terms
    new_runs: int


async def _plug_in(bench: Bench) -> None:
    hint = "A Python file of your own pieces. It is run now, and again if you change it and ask."
    files = sorted(map(str, Path().glob("*.py")))
    if path := await bench.ask(Prompt("Load a plug-in", hint, "", typed_path, files)):
        names = [f"{it.name}@{it}" for it in await bench.attempt(load_plugin, path)]
        if any(each.never_started for each in bench.session.experiments.values()):
            await bench.attempt(bench.runner.pause)
            await bench.add_work(retry_with_latest, bench.session)
        bench.say(
            f"Loaded {listed(names)}. The form now has {'it' if len(names) == 1 else 'them'}."
        )


async def _import(bench: Bench) -> None:
    read_once = lru_cache(maxsize=1)(read_results)

    def read(texts: Texts) -> _Reading:
        files = _files(texts.pop("files"))
        terms = Terms.model_validate(filled(texts))
        arrivals = plan_arrivals(bench.session, results := read_once(files, terms), terms)
        return _Reading(results, terms, sum(len(each.labels) for each in arrivals))

    known = [str(it) for suffix in ("csv", "stat", "txt") for it in Path().glob(f"*.{suffix}")]
    fields = [FormField("files", "Files", FILES_HELP, completions=sorted(known))]
    fields += [FormField.of(Terms, key) for key in Terms.model_fields]
    form = Form(
        "Import results from another system",
        fields,
        {},
        read,
        preview=_preview,
        place_fault=lambda it: Fault(
            it.key if it.key in Terms.model_fields else "files", it.message
        ),
    )
    if answer := await bench.ask(form):
        gains = await bench.attempt(enter_results, bench.session, answer.results, answer.terms)
        bench.board.choose(selected=next(iter(gains)), filter="")
        bench.say(describe_gains(bench.session, gains))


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
