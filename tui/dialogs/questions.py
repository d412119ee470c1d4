"""Small dialogs that ask for a line of text or for one choice from a list."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Key
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widgets import Input, OptionList, Static

from sessions.storage import SUFFIX
from tui.system.paths import parse_path, short_path
from tui.widgets.controls import Menu, TextField


class Question[Answer](ModalScreen[Answer | None]):
    """The base class of the dialogs. Escape dismisses one with None as its answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "Cancel")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def frame(self, keys: str = "enter OK · esc Cancel") -> Vertical:
        """The dialog's box, with the title in its top border and `keys` in its bottom border."""
        frame = Vertical(classes="dialog")
        frame.border_title, frame.border_subtitle = Content(self._heading), keys
        return frame


class Prompt[Answer](Question[Answer]):
    """Asks for a line of text, until `parse` takes it without raising ValueError."""

    def __init__(
        self,
        title: str,
        hint: str,
        value: str,
        parse: Callable[[str], Answer],
        completions: Sequence[str] = (),
    ) -> None:
        super().__init__(title)
        self._suggester = SuggestFromList(completions)
        self._hint, self._value, self._parse = hint, value, parse

    def compose(self) -> ComposeResult:
        with self.frame():
            yield Static(self._hint, markup=False)
            yield TextField(self._value, suggester=self._suggester)
            yield Static(classes="error", markup=False)

    @on(Input.Submitted)
    def _answer(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._parse(event.value))
        except ValueError as error:
            self.query_one(".error", Static).update(str(error))


class Choice(Question[int]):
    """Asks for one of a list of labels, and answers with its index. `keys` are shortcuts."""

    def __init__(
        self,
        title: str,
        labels: Sequence[str],
        highlighted: int,
        keys: Sequence[str] = (),
        hint: str = "",
    ) -> None:
        super().__init__(title)
        self._labels, self._highlighted, self._keys = labels, highlighted, keys
        self._hint = hint

    def on_key(self, event: Key) -> None:
        if event.key in self._keys:
            event.stop()
            self.dismiss(self._keys.index(event.key))

    def compose(self) -> ComposeResult:
        with self.frame():
            if self._hint:
                yield Static(self._hint, markup=False)
            options = Menu(*map(Content, self._labels))
            options.highlighted = self._highlighted
            yield options

    @on(OptionList.OptionSelected)
    def _answer(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class LossWarning(Choice):
    """Asks whether to leave a session that cannot be saved anywhere. The answer 1 is to leave."""

    def __init__(self, cause: str) -> None:
        labels = ["n  Stay, to make room or to save it elsewhere with s", "y  Leave, and lose them"]
        super().__init__("Finished runs cannot be saved", labels, 0, "ny", hint=f"{cause}.\n")


async def ask_for_new_file(app: App[Any], title: str, suggested: Path) -> Path | None:
    """Ask for the name of a session file that does not exist yet. Return None if cancelled."""
    hint = "The file's name. Runs are saved to it as they finish."
    return await app.push_screen_wait(Prompt(title, hint, short_path(suggested), _parse_new_file))


def _parse_new_file(typed: str) -> Path:
    if (path := parse_path(typed, SUFFIX)).exists():
        raise ValueError(f"{path} already exists. Choose another name.")
    return path
