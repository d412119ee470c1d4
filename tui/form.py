"""The form that sets up an experiment."""

from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.events import DescendantFocus
from textual.screen import Screen
from textual.suggester import SuggestFromList
from textual.widgets import Footer, Input, Label, Static

from gpengine.experiment import Experiment, tidy_name
from gpengine.settings import Fault
from sessions.admission import RefusalError, check_additions
from sessions.sentences import describe_setup
from sessions.stored import Experiments
from tui.dialogs import TextField
from tui.form_fields import FIELDS, Submission, in_field, read_texts, starting_texts

COMMON_PROBLEMS = ["even-5-parity", "majority-5", "multiplexer-11"]


class ExperimentForm(Screen[Submission | None]):
    AUTO_FOCUS = "#name"
    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, keys that arrive in a burst over a slow link reach the right fields.
        Binding("enter", "submit", "Add and run", priority=True, key_display="enter"),
        Binding("down,tab", "app.focus_next", "Next", priority=True),
        Binding("up,shift+tab", "app.focus_previous", "Previous", priority=True),
        Binding("escape", "dismiss(None)", "Cancel"),
    ]

    def __init__(self, present: Experiments, template: Experiment | None) -> None:
        super().__init__()
        self._present = present
        self._starting_texts = starting_texts(template, present)

    def compose(self) -> ComposeResult:
        completions = {"problem": COMMON_PROBLEMS, "baseline": list(self._present)}
        yield Static("New experiment", classes="bar")
        with VerticalScroll(id="fields", can_focus=False):
            for field in FIELDS:
                with Horizontal(classes="field"):
                    yield Label(field.label)
                    yield TextField(
                        self._starting_texts[field.key],
                        id=field.key,
                        placeholder=field.when_empty,
                        suggester=SuggestFromList(completions.get(field.key, [])),
                    )
                    yield Static(id=f"{field.key}-error", classes="error", markup=False)
        yield Static(id="preview", markup=False)
        yield Static(id="field-help", markup=False)
        yield Footer(compact=True)

    @work(exclusive=True)
    async def action_submit(self) -> None:
        for field in self.query(TextField):
            await field.catch_up()
        checked = self._check()
        if isinstance(checked, Submission):
            self.dismiss(checked)
        else:
            self.query_one(f"#{checked[0].key}").focus()

    @on(DescendantFocus)
    def _show_help(self, event: DescendantFocus) -> None:
        field = next(field for field in FIELDS if field.key == event.widget.id)
        self.query_one("#field-help", Static).update(field.help)
        for row in self.query(".field"):
            row.set_class(row is event.widget.parent, "current")

    @on(Input.Changed)
    def _check(self) -> Submission | list[Fault]:
        checked = self._read()
        messages, preview = {}, ""
        if isinstance(checked, Submission):
            preview = f"{checked.experiment.runs:,} runs of {describe_setup(checked.experiment)}"
        else:
            messages = dict(reversed(checked))
        for field in FIELDS:
            self.query_one(f"#{field.key}-error", Static).update(messages.get(field.key, ""))
        self.query_one("#preview", Static).update(preview)
        return checked

    def _read(self) -> Submission | list[Fault]:
        texts = {field.id or "": field.value for field in self.query(Input)}
        if tidy_name(texts["name"]) in self._present:
            return [Fault("name", "is taken in this session")]
        read = read_texts(texts)
        if isinstance(read, Submission):
            try:
                check_additions(self._present, [read.experiment], read.seed)
            except RefusalError as refusal:
                return [in_field(refusal.fault)]
        return read
