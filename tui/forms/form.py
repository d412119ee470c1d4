"""A form: a line for each field, errors beside them, and help for the one in focus."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalGroup, VerticalScroll
from textual.events import DescendantFocus
from textual.screen import Screen
from textual.suggester import SuggestFromList
from textual.widgets import Footer, Input, Label, Static

from gpengine import InputError
from gpengine.schema.settings import Fault, SettingError, Settings, faults
from tui.dialogs.questions import TextField
from tui.forms.typed_text import plain_number
from tui.framework.background import in_background

Texts = dict[str, str]
TYPING_SECONDS = 0.5


class FormField(NamedTuple):
    key: str
    label: str
    help: str
    when_empty: str = ""
    completions: Sequence[str] = ()
    section: str = ""
    is_needed: Callable[[Texts], bool] = lambda _: False  # Whatever the last good answer was.

    @classmethod
    def of(cls, model: type[Settings], key: str, label: str = "") -> FormField:
        return cls.of_declaration(key, model.model_fields[key], label)

    @classmethod
    def of_declaration(cls, key: str, setting: FieldInfo, label: str = "") -> FormField:
        default = "" if setting.is_required() else as_text(setting.default) or "none"
        label = label or key.replace("_", " ").capitalize()
        return cls(key, label, setting.description or "", default)


class Form[Answer](Screen[Answer | None]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "OK", priority=True, key_display="enter"),
        Binding("down", "app.focus_next", "Next", priority=True),
        Binding("up", "app.focus_previous", "Previous", priority=True),
        Binding("escape", "dismiss(None)", "Cancel"),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[FormField],
        texts: Mapping[str, str],
        read: Callable[[Texts], Answer],
        preview: Callable[[Answer], str] = lambda _: "",
        place_fault: Callable[[Fault], Fault] = lambda it: it._replace(key=it.key.split(".")[0]),
        slow_preview: Callable[[Answer], str] | None = None,
        needless: Callable[[Answer], Collection[str]] = lambda _: (),
    ) -> None:
        """`read` raises for bad settings, and `place_fault` gives a fault its field's key.

        `needless` gives the keys of the fields that do not apply to an answer, which are hidden.
        """
        super().__init__()
        self._heading, self._fields, self._starting_texts = title, fields, texts
        self._read, self._preview, self._place_fault = read, preview, place_fault
        self._slow_preview, self._needless = slow_preview, needless
        self._hidden: Collection[str] = ()

    def compose(self) -> ComposeResult:
        yield Static(self._heading, classes="bar", markup=False)
        with VerticalScroll(id="fields", can_focus=False):
            for section, fields in groupby(self._fields, lambda field: field.section):
                with VerticalGroup():
                    if section:
                        yield Static(section, classes="section")
                    yield from map(self._row, fields)
        yield Static(id="preview", markup=False)
        yield Static(id="field-help", markup=False)
        yield Footer(compact=True, show_command_palette=False)

    def _row(self, field: FormField) -> Horizontal:
        return Horizontal(
            Label(field.label),
            TextField(
                self._starting_texts.get(field.key, ""),
                id=field.key,
                placeholder=field.when_empty,
                suggester=SuggestFromList(field.completions),
            ),
            Static(id=f"{field.key}-error", classes="error", markup=False),
            classes="field",
        )

    def on_mount(self) -> None:
        self._check()

    def action_submit(self) -> None:
        answer, found = self._check()
        if found:
            self.query_one(f"#{next(iter(found))}").focus()
        else:
            self.dismiss(answer)

    @on(DescendantFocus)
    def _show_help(self, event: DescendantFocus) -> None:
        field = next(field for field in self._fields if field.key == event.widget.id)
        self.query_one("#field-help", Static).update(field.help)
        for row in self.query(".field"):
            row.set_class(row is event.widget.parent, "current")

    @on(Input.Changed)
    def _check(self) -> tuple[Answer | None, dict[str, str]]:
        """Show and return the answer, or the first fault of each field."""
        answer, wrong = None, list[Fault]()
        texts = {field.id or "": field.value.strip() for field in self.query(Input)}
        try:
            answer = self._read(dict(texts))
        except ValidationError as error:
            wrong = faults(error)
        except SettingError as error:
            wrong = [error.fault]
        found: dict[str, str] = {}
        for key, message in map(self._place_fault, wrong):
            found.setdefault(key, message)
        for field in self._fields:
            beside = self.query_one(f"#{field.key}-error", Static)
            if beside.content != found.get(field.key, ""):
                beside.update(found.get(field.key, ""))
                beside.query_ancestor(".field").set_class(field.key in found, "faulty")
        # The field at fault may be scrolled out of sight.
        faulty = "; ".join(f"{it.label}: {found[it.key]}" for it in self._fields if it.key in found)
        preview = self.query_one("#preview", Static).set_class(answer is None, "error")
        preview.update(faulty if answer is None else self._preview(answer))
        self._improve_preview(answer)
        if answer is not None:  # Otherwise the fields would jump about during typing.
            self._hidden = self._needless(answer)
        self._show_fields(texts, found)
        return answer, found

    def _show_fields(self, texts: Texts, faulty: Collection[str]) -> None:
        for field in self._fields:
            entry = self.query_one(f"#{field.key}")
            is_in_use = bool(texts[field.key]) or field.key in faulty or entry is self.focused
            is_needed = field.key not in self._hidden or field.is_needed(texts)
            entry.query_ancestor(".field").display = is_in_use or is_needed
        for section in self.query(VerticalGroup):
            section.display = any(row.display for row in section.query(".field"))

    @work(exclusive=True)
    async def _improve_preview(self, answer: Answer | None) -> None:
        """Once the typing has paused."""
        if answer is not None and (compute := self._slow_preview):
            await asyncio.sleep(TYPING_SECONDS)
            with suppress(InputError):
                text = await in_background(lambda: compute(answer))
                self.query_one("#preview", Static).update(text)


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


def filled(texts: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that are not empty. The others take their defaults."""
    return {
        key: plain_number(value) if isinstance(value, str) else value
        for key, value in texts.items()
        if value not in ("", None)
    }
