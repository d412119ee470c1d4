"""Actions that edit the list of experiments, and one that shows how two of them differ."""

from functools import partial
from typing import Any

from gpengine import InputError
from sessions import editing
from sessions.reports.differences import differences_document
from tui.actions.context import Action, ActionContext
from tui.dialogs.questions import Choice, Prompt

EXPERIMENTS = ("Experiments",)


async def _edit_while_paused(context: ActionContext, change: Any, *arguments: Any) -> None:
    """Apply an edit with the workers paused, because they know experiments by name."""

    # A dry run first, so that an edit which is refused does not disturb the workers.
    change(context.session.experiments, *arguments)
    await context.replan(context.session.edit, change, *arguments)


async def _rename(context: ActionContext) -> None:
    old = context.selected.name

    def check(typed: str) -> str:
        return editing.rename(context.session.experiments, old, typed)[0].name

    prompt = Prompt("Rename", "Its runs and its seed stay as they are.", old, check)
    if new := await context.ask(prompt):
        await _edit_while_paused(context, editing.rename, old, new)
        options = context.dashboard.options
        kept = tuple(new if name == old else name for name in options.kept)
        baseline = new if options.baseline == old else options.baseline
        context.dashboard.set_options(selected=new, kept=kept, baseline=baseline)


async def _annotate(context: ActionContext) -> None:
    stored = context.selected

    def check(typed: str) -> str:
        return editing.annotate(context.session.experiments, stored.name, typed)[0].note

    note = await context.ask(Prompt("Note", f"A note on {stored.name}.", stored.note, check))
    if note is not None:
        await context.run_blocking(context.session.edit, editing.annotate, stored.name, note)


async def _move(context: ActionContext, step: int) -> None:
    name, names = context.selected.name, list(context.dashboard.state().shown)
    destination = names.index(name) + step
    if 0 <= destination < len(names):
        context.dashboard.set_options(selected=name)
        await context.run_blocking(context.session.edit, editing.swap, name, names[destination])


async def _toggle_cancelled(context: ActionContext) -> None:
    stored = context.selected
    await _edit_while_paused(context, editing.set_cancelled, stored.name, not stored.cancelled)


async def _delete(context: ActionContext) -> None:
    name, names = context.selected.name, list(context.dashboard.state().shown)
    await _edit_while_paused(context, editing.delete, name)
    index = names.index(name)
    names.remove(name)
    # Select the experiment that came after it or, if it was the last, the one before.
    neighbour = names[min(index, len(names) - 1)] if names else None
    context.dashboard.set_options(selected=neighbour)


async def _undelete(context: ActionContext) -> None:
    names = [stored.name for stored in context.session.experiments.deleted]
    index: int | None = -1  # The most recently deleted.
    if len(names) > 1:
        index = await context.ask(Choice("Bring back", names, len(names) - 1))
    if index is not None:
        await context.add_work(context.session.edit, editing.undelete, index)
        context.dashboard.set_options(selected=names[index])


async def _differences(context: ActionContext) -> None:
    selected, experiments = context.selected, context.session.experiments
    others = [name for name in experiments if name != selected.name]
    if not others:
        raise InputError("There is no other experiment yet.")
    baseline = selected.settings.baseline
    highlighted = others.index(baseline) if baseline in others else 0
    index = await context.ask(Choice(f"{selected.name} beside", others, highlighted))
    if index is not None:
        pair = [experiments[others[index]], selected]
        context.show_document("What differs", lambda: differences_document(pair))


ACTIONS = [
    Action("R", "Rename", "Rename the experiment", _rename, EXPERIMENTS, in_footer=EXPERIMENTS),
    Action("N", "Note", "Write a note on the experiment", _annotate, EXPERIMENTS),
    Action("K", "Up", "Move the experiment up the list", partial(_move, step=-1), EXPERIMENTS),
    Action("J", "Down", "Move the experiment down the list", partial(_move, step=1), EXPERIMENTS),
    Action(
        "C",
        "Cancel",
        "Cancel its remaining runs, or take them up again",
        _toggle_cancelled,
        EXPERIMENTS,
    ),
    Action(
        "D",
        "Delete",
        "Delete the experiment; u brings it back",
        _delete,
        EXPERIMENTS,
        in_footer=EXPERIMENTS,
    ),
    Action("u", "Undo", "Bring back a deleted experiment", _undelete, EXPERIMENTS),
    Action("=", "Diff", "See what differs from another experiment", _differences),
]
