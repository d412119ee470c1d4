"""Changing the list of experiments."""

from functools import partial
from typing import Any

from gpengine import InputError
from sessions import editing
from sessions.exports.settings import differences_document
from tui.actions.bench import Action, Bench
from tui.dialogs import Choice, Prompt

HERE = ("Experiments",)


async def _edit_the_work(bench: Bench, change: Any, *arguments: Any) -> None:
    """The workers know experiments by name, so they stop meanwhile."""

    def pause_and_edit() -> None:
        change(bench.session.experiments, *arguments)  # A refusal need not disturb them.
        bench.runner.pause()
        bench.session.edit(change, *arguments)

    await bench.add_work(pause_and_edit)


async def _rename(bench: Bench) -> None:
    old = bench.chosen.name

    def check(typed: str) -> str:
        return editing.rename(bench.session.experiments, old, typed)[0].name

    if new := await bench.ask(
        Prompt("Rename", "Its runs and its seed stay as they are.", old, check)
    ):
        await _edit_the_work(bench, editing.rename, old, new)
        choices = bench.board.choices
        marked = tuple(new if each == old else each for each in choices.marked)
        baseline = new if choices.baseline == old else choices.baseline
        bench.board.choose(selected=new, marked=marked, baseline=baseline)


async def _annotate(bench: Bench) -> None:
    stored = bench.chosen

    def check(typed: str) -> str:
        return editing.annotate(bench.session.experiments, stored.name, typed)[0].note

    note = await bench.ask(Prompt("Note", f"A note on {stored.name}.", stored.note, check))
    if note is not None:
        await bench.attempt(bench.session.edit, editing.annotate, stored.name, note)


async def _move(bench: Bench, step: int) -> None:
    name, names = bench.chosen.name, list(bench.board.scene().shown)
    if 0 <= (place := names.index(name) + step) < len(names):
        bench.board.choose(selected=name)
        await bench.attempt(bench.session.edit, editing.swap, name, names[place])


async def _cancel(bench: Bench) -> None:
    await _edit_the_work(
        bench, editing.set_cancelled, bench.chosen.name, not bench.chosen.cancelled
    )


async def _delete(bench: Bench) -> None:
    name, names = bench.chosen.name, list(bench.board.scene().shown)
    await _edit_the_work(bench, editing.delete, name)
    place = names.index(name)
    bench.board.choose(selected=[*names[place + 1 :], *names[:place][::-1], None][0])


async def _undelete(bench: Bench) -> None:
    names = [each.name for each in bench.session.experiments.deleted]
    index = await bench.ask(Choice("Bring back", names, len(names) - 1)) if names[1:] else -1
    if index is not None:
        await bench.add_work(bench.session.edit, editing.undelete, index)
        bench.board.choose(selected=names[index])


async def _differences(bench: Bench) -> None:
    chosen, experiments = bench.chosen, bench.session.experiments
    if not (others := [name for name in experiments if name != chosen.name]):
        raise InputError("There is no other experiment yet.")
    start = others.index(chosen.settings.baseline) if chosen.settings.baseline in others else 0
    if (index := await bench.ask(Choice(f"{chosen.name} beside", others, start))) is not None:
        pair = [experiments[others[index]], chosen]
        bench.read("What differs", lambda: differences_document(pair))


ACTIONS = [
    Action("R", "Rename", "Rename the experiment", _rename, HERE, HERE),
    Action("N", "Note", "Write a note on the experiment", _annotate, HERE),
    Action("K", "Up", "Move the experiment up the list", partial(_move, step=-1), HERE),
    Action("J", "Down", "Move the experiment down the list", partial(_move, step=1), HERE),
    Action("C", "Cancel", "Cancel its remaining runs, or take them up again", _cancel, HERE),
    Action("D", "Delete", "Delete the experiment; u brings it back", _delete, HERE, HERE),
    Action("u", "Undo", "Bring back a deleted experiment", _undelete, HERE),
    Action("=", "Diff", "See what differs from another experiment", _differences),
]
