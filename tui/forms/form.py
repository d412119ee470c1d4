"""A generic form screen: a line for each field, errors beside them, a preview and help."""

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
from tui.forms.parse_text import plain_number
from tui.framework.background import in_background
from tui.widgets.controls import TextField

Texts = dict[str, str]  # What is typed in each field, by the field's key.
TYPING_SECONDS = 0.5  # The pause in typing after which the slow preview is computed.


class FormField(NamedTuple):
    """The description of one line of a form."""

    key: str
    label: str
    help: str
    when_empty: str = ""  # The placeholder, which says what an empty field means.
    completions: Sequence[str] = ()
    section: str = ""
    # Whether to show the field even though the last valid answer hides it.
    is_needed: Callable[[Texts], bool] = lambda _: False

    @classmethod
    def of(cls, model: type[Settings], key: str, label: str = "") -> FormField:
        """The field for one setting of a model, with that setting's help and default."""
        return cls.of_declaration(key, model.model_fields[key], label)

    @classmethod
    def of_declaration(cls, key: str, setting: FieldInfo, label: str = "") -> FormField:
        default = "" if setting.is_required() else field_text(setting.default) or "none"
        label = label or key.replace("_", " ").capitalize()
        return cls(key, label, setting.description or "", default)


def _top_level_fault(fault: Fault) -> Fault:
    return fault._replace(key=fault.key.split(".")[0])


class Form[Answer](Screen[Answer | None]):
    """A screen that validates its fields at each keystroke, and returns an answer or None.

    `read` turns the texts into the answer, and raises for bad settings. `locate_fault` gives a
    fault the key of the field to show it beside. `preview` describes a valid answer, and
    `slow_preview` replaces that text once typing pauses. `fields_to_hide` gives the keys of the
    fields that do not apply to an answer, and `placeholders` the defaults that depend on it.
    """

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
        locate_fault: Callable[[Fault], Fault] = _top_level_fault,
        slow_preview: Callable[[Answer], str] | None = None,
        fields_to_hide: Callable[[Answer], Collection[str]] = lambda _: (),
        placeholders: Callable[[Answer], Texts] = lambda _: {},
    ) -> None:
        super().__init__()
        self._heading, self._fields, self._starting_texts = title, fields, texts
        self._read, self._preview, self._locate_fault = read, preview, locate_fault
        self._slow_preview, self._fields_to_hide = slow_preview, fields_to_hide
        self._placeholders = placeholders
        self._last_answer: Answer | None = None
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
        self._check_fields()

    def action_submit(self) -> None:
        answer, errors = self._check_fields()
        if errors:
            self.query_one(f"#{next(iter(errors))}").focus()
        else:
            self.dismiss(answer)

    @on(DescendantFocus)
    def _show_help(self, event: DescendantFocus) -> None:
        field = next(field for field in self._fields if field.key == event.widget.id)
        self.query_one("#field-help", Static).update(field.help)
        for row in self.query(".field"):
            row.set_class(row is event.widget.parent, "current")

    @on(Input.Changed)
    def _check_fields(self) -> tuple[Answer | None, dict[str, str]]:
        """Show and return the answer, or the first error message of each field."""
        texts = {field.id or "": field.value.strip() for field in self.query(Input)}
        answer, errors = self._read_answer(texts)
        self._show_errors(errors)
        preview = self.query_one("#preview", Static).set_class(answer is None, "error")
        if answer is None:
            # The errors are repeated here, since their fields may be scrolled out of sight.
            faulty = [field for field in self._fields if field.key in errors]
            preview.update("; ".join(f"{field.label}: {errors[field.key]}" for field in faulty))
        else:
            preview.update(self._preview(answer))
        self._show_slow_preview(answer)
        if answer is not None:  # Otherwise the fields would jump about during typing.
            self._last_answer = answer  # It keeps the files that it has read in memory.
            self._hidden = self._fields_to_hide(answer)
            for key, text in self._placeholders(answer).items():
                self.query_one(f"#{key}", Input).placeholder = text
        self._show_fields(texts, errors)
        return answer, errors

    def _read_answer(self, texts: Texts) -> tuple[Answer | None, dict[str, str]]:
        try:
            return self._read(dict(texts)), {}
        except ValidationError as error:
            found = faults(error)
        except SettingError as error:
            found = [error.fault]
        errors: dict[str, str] = {}
        for key, message in map(self._locate_fault, found):
            errors.setdefault(key, message)
        return None, errors

    def _show_errors(self, errors: Mapping[str, str]) -> None:
        for field in self._fields:
            label = self.query_one(f"#{field.key}-error", Static)
            message = errors.get(field.key, "")
            if label.content != message:
                label.update(message)
                label.query_ancestor(".field").set_class(field.key in errors, "faulty")

    def _show_fields(self, texts: Texts, faulty: Collection[str]) -> None:
        """Hide the fields that neither apply nor are in use, and any section left empty."""
        for field in self._fields:
            entry = self.query_one(f"#{field.key}")
            is_in_use = bool(texts[field.key]) or field.key in faulty or entry is self.focused
            is_needed = field.key not in self._hidden or field.is_needed(texts)
            entry.query_ancestor(".field").display = is_in_use or is_needed
        for section in self.query(VerticalGroup):
            section.display = any(row.display for row in section.query(".field"))

    @work(exclusive=True)
    async def _show_slow_preview(self, answer: Answer | None) -> None:
        """Replace the preview with the slow one, once the typing has paused."""
        if answer is not None and (compute := self._slow_preview):
            await asyncio.sleep(TYPING_SECONDS)
            with suppress(InputError):
                text = await in_background(lambda: compute(answer))
                self.query_one("#preview", Static).update(text)


def field_text(value: Any) -> str:
    """A setting's value as it would be typed in a field."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value)


def filled_fields(texts: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that are not empty. The others take their defaults."""
    return {
        key: plain_number(value) if isinstance(value, str) else value
        for key, value in texts.items()
        if value not in ("", None)
    }
