"""Small questions, asked over the current screen."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Key
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from tui.paths import session_path, shortened

Answer = TypeVar("Answer")


class Question(ModalScreen[Answer | None], Generic[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "Cancel")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def frame(self, keys: str = "enter OK · esc Cancel") -> Vertical:
        frame = Vertical(classes="dialog")
        frame.border_title, frame.border_subtitle = Content(self._heading), keys
        return frame


class Prompt(Question[Answer]):
    """Asks for a line of text, until `parse` takes it without raising ValueError."""

    def __init__(self, title: str, hint: str, value: str, parse: Callable[[str], Answer]) -> None:
        super().__init__(title)
        self._hint, self._value, self._parse = hint, value, parse

    def compose(self) -> ComposeResult:
        with self.frame():
            yield Static(self._hint, markup=False)
            yield TextField(self._value)
            yield Static(classes="error", markup=False)

    @on(Input.Submitted)
    def _answer(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._parse(event.value))
        except ValueError as error:
            self.query_one(".error", Static).update(str(error))


class Choice(Question[int]):
    """Asks for one of some labels, and answers with its position."""

    def __init__(
        self, title: str, labels: Sequence[str], highlighted: int, keys: Sequence[str] = ()
    ) -> None:
        super().__init__(title)
        self._labels, self._highlighted, self._keys = labels, highlighted, keys

    def on_key(self, event: Key) -> None:
        if event.key in self._keys:
            event.stop()
            self.dismiss(self._keys.index(event.key))

    def compose(self) -> ComposeResult:
        with self.frame():
            options = OptionList(*map(Content, self._labels), compact=True)
            options.highlighted = self._highlighted
            yield options

    @on(OptionList.OptionSelected)
    def _answer(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class TextField(Input):
    """One line high, with a cursor that does not blink, so that an idle screen sends nothing."""

    def __init__(self, value: str, **options: Any) -> None:
        super().__init__(value, compact=True, **options)
        self.cursor_blink = False


async def ask_for_new_file(app: App[Any], title: str, suggested: Path) -> Path | None:
    hint = "The file's name. Runs are saved to it as they finish."
    return await app.push_screen_wait(Prompt(title, hint, shortened(suggested), _new_file))


def _new_file(typed: str) -> Path:
    if not typed.strip():
        raise ValueError("Type a name.")
    try:
        path = session_path(typed)
        if path.exists():
            raise ValueError(f"{path} already exists. Choose another name.")
        if not path.parent.is_dir():
            raise ValueError(f"There is no folder {path.parent}.")
    except (OSError, RuntimeError) as error:
        raise ValueError(str(error)) from None
    return path
