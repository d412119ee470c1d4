"""Provides a grid of characters to draw on, in Braille dots and whole cells."""

from itertools import groupby, pairwise

from rich.text import Text

DOTS_ACROSS, DOTS_DOWN = 2, 4  # Dots in a cell.
BLANK_BRAILLE = 0x2800
DOT_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))

Point = tuple[float, float]  # From (0, 0) at the bottom left to (1, 1).


class Canvas:
    """A grid of styled characters. x and y run from 0 to 1; columns and rows count cells."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[(" ", "")] * width for _ in range(height)]

    def column(self, x: float) -> int:
        return self._dot((x, 0))[0] // DOTS_ACROSS

    def row(self, y: float) -> int:
        return self._dot((0, y))[1] // DOTS_DOWN

    def put(self, column: int, row: int, character: str, style: str) -> None:
        if 0 <= column < self.width and 0 <= row < self.height:
            self._cells[row][column] = character, style

    def fill(self, column: int, low: float, high: float, character: str, style: str) -> None:
        """Fill a column with a character, from y = `low` to y = `high`."""
        for row in range(self.row(min(high, 1)), self.row(min(low, 1)) + 1):
            self.put(column, row, character, style)

    def draw_line(self, points: list[Point], style: str) -> list[tuple[int, int]]:
        """Join the points with dots, and return the cells that the line passes through.

        What is above the top is left out.
        """
        cells = []
        for (x0, y0), (x1, y1) in pairwise(map(self._dot, [points[0], *points])):
            steps = max(abs(x1 - x0), abs(y1 - y0), 1)
            for step in range(steps + 1):
                x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
                if 0 <= y < self.height * DOTS_DOWN:
                    cells.append((x // DOTS_ACROSS, y // DOTS_DOWN))
                    self._add_dot(x, y, style)
        return cells

    def lines(self) -> list[Text]:
        """Return the picture, from the top row down."""
        lines = []
        for row in self._cells:
            spans = [
                ("".join(character for character, _ in cells), style)
                for style, cells in groupby(row, lambda cell: cell[1])
            ]
            lines.append(Text.assemble(*spans))
        return lines

    def _dot(self, point: Point) -> tuple[int, int]:
        x, y = min(max(point[0], 0), 1), min(max(point[1], 0), 3)
        last_across, last_down = self.width * DOTS_ACROSS - 1, self.height * DOTS_DOWN - 1
        return round(x * last_across), round((1 - y) * last_down)

    def _add_dot(self, x: int, y: int, style: str) -> None:
        bits = ord(self._cells[y // DOTS_DOWN][x // DOTS_ACROSS][0]) - BLANK_BRAILLE
        bits = (bits if 0 <= bits < 256 else 0) | DOT_BITS[x % DOTS_ACROSS][y % DOTS_DOWN]
        self.put(x // DOTS_ACROSS, y // DOTS_DOWN, chr(BLANK_BRAILLE + bits), style)
