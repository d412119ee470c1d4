"""Textual's list, scrolling and input widgets, made compact and given vi-style keys."""

from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList


class Menu(OptionList):
    """A compact list of options, which j, k, g and G also move through."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "first", show=False),
        Binding("G", "last", show=False),
    ]

    def __init__(self, *options: Content) -> None:
        super().__init__(*options, compact=True)


class Scroller(VerticalScroll):
    """A scrolling container with the keys of a pager."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", "Scroll", key_display="↑↓"),
        Binding("k", "scroll_up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
        Binding("ctrl+d,space", "page_down", show=False),
        Binding("ctrl+u", "page_up", show=False),
    ]


class TextField(Input):
    """A one-line input. Its cursor does not blink, so that an idle screen sends nothing."""

    def __init__(self, value: str, **options: Any) -> None:
        super().__init__(value, compact=True, **options)
        self.cursor_blink = False
