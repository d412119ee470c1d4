"""The widget that shows ready-made lines, and sends the terminal only those that change."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import ClassVar

from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from sessions.formats.text_fitting import CONSOLE

ESCAPE_BYTES = 45  # The length of the escape codes that set a segment's colours.


def as_strips(lines: Iterable[Text]) -> list[Strip]:
    """Render Rich lines as the strips that Textual draws."""
    return [Strip(Text.assemble(line).render(CONSOLE)).simplify() for line in lines]


class LineDisplay(Widget):
    """Shows a list of lines, and repaints only those that differ from the last list."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"line-display--cursor"}

    def __init__(self) -> None:
        super().__init__()
        self._strips: list[Strip] = []

    def show(self, strips: list[Strip]) -> int:
        """Show these lines. Return about how many bytes that sends to the terminal."""
        before, self._strips = self._strips, strips
        sent = 0
        for y, (old, new) in enumerate(zip_longest(before, strips, fillvalue=Strip([]))):
            if old != new:
                self.refresh(Region(0, y, self.size.width, 1))
                sent += self.size.width + len(new.text.encode()) + ESCAPE_BYTES * (len(new) + 2)
        return sent

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else Strip([])
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)
