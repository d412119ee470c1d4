"""Changing the list of experiments."""

from functools import partial
from typing import Any

from gpengine import InputError
from sessions import editing
from sessions.reports.differences import differences_document
from tui.actions.context import Action, ActionContext
from tui.dialogs.questions import Choice, Prompt

HERE = ("Experiments",)


async def _edit_the_work(context: ActionContext, change: Any, *arguments: Any) -> None:
    """The workers know experiments by name, so they stop meanwhile."""

    def pause_and_edit() -> None:
        change(context.session.experiments, *arguments)  # A refusal need not disturb them.
        context.runner.pause()
        context.session.edit(change, *arguments)

    await context.add_work(pause_and_edit)


async def _rename(context: ActionContext) -> None:
    old = context.chosen.name

    def check(typed: str) -> str:
        return editing.rename(context.session.experiments, old, typed)[0].name

    if new := await context.ask(
        Prompt("Rename", "Its runs and its seed stay as they are.", old, check)
    ):
        await _edit_the_work(context, editing.rename, old, new)
        choices = context.dashboard.choices
        marked = tuple(new if each == old else each for each in choices.marked)
        baseline = new if choices.baseline == old else choices.baseline
        context.dashboard.choose(selected=new, marked=marked, baseline=baseline)


async def _annotate(context: ActionContext) -> None:
    stored = context.chosen

    def check(typed: str) -> str:
        return editing.annotate(context.session.experiments, stored.name, typed)[0].note

    note = await context.ask(Prompt("Note", f"A note on {stored.name}.", stored.note, check))
    if note is not None:
        await context.attempt(context.session.edit, editing.annotate, stored.name, note)


async def _move(context: ActionContext, step: int) -> None:
    name, names = context.chosen.name, list(context.dashboard.state().shown)
    if 0 <= (place := names.index(name) + step) < len(names):
        context.dashboard.choose(selected=name)
        await context.attempt(context.session.edit, editing.swap, name, names[place])


async def _cancel(context: ActionContext) -> None:
    await _edit_the_work(
        context, editing.set_cancelled, context.chosen.name, not context.chosen.cancelled
    )


async def _delete(context: ActionContext) -> None:
    name, names = context.chosen.name, list(context.dashboard.state().shown)
    await _edit_the_work(context, editing.delete, name)
    place = names.index(name)
    context.dashboard.choose(selected=[*names[place + 1 :], *names[:place][::-1], None][0])


async def _undelete(context: ActionContext) -> None:
    names = [each.name for each in context.session.experiments.deleted]
    index = await context.ask(Choice("Bring back", names, len(names) - 1)) if names[1:] else -1
    if index is not None:
        await context.add_work(context.session.edit, editing.undelete, index)
        context.dashboard.choose(selected=names[index])


async def _differences(context: ActionContext) -> None:
    chosen, experiments = context.chosen, context.session.experiments
    if not (others := [name for name in experiments if name != chosen.name]):
        raise InputError("There is no other experiment yet.")
    start = others.index(chosen.settings.baseline) if chosen.settings.baseline in others else 0
    if (index := await context.ask(Choice(f"{chosen.name} beside", others, start))) is not None:
        pair = [experiments[others[index]], chosen]
        context.read("What differs", lambda: differences_document(pair))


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
