"""A grid of characters to draw on, in Braille dots and whole cells."""

from itertools import groupby, pairwise

from rich.text import Text

ACROSS, DOWN = 2, 4  # Dots in a cell.
BLANK_BRAILLE = 0x2800
DOT_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))

Place = tuple[float, float]  # From (0, 0) at the bottom left to (1, 1).


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[(" ", "")] * width for _ in range(height)]

    def column(self, x: float) -> int:
        return self._dot((x, 0))[0] // ACROSS

    def row(self, y: float) -> int:
        return self._dot((0, y))[1] // DOWN

    def put(self, column: int, row: int, character: str, style: str) -> None:
        if 0 <= column < self.width and 0 <= row < self.height:
            self._cells[row][column] = character, style

    def fill(self, column: int, low: float, high: float, character: str, style: str) -> None:
        for row in range(self.row(min(high, 1)), self.row(min(low, 1)) + 1):
            self.put(column, row, character, style)

    def draw_line(self, places: list[Place], style: str) -> list[tuple[int, int]]:
        """Return the cells that it passes through. What is above the top is left out."""
        cells = []
        for (x0, y0), (x1, y1) in pairwise(map(self._dot, [places[0], *places])):
            steps = max(abs(x1 - x0), abs(y1 - y0), 1)
            for step in range(steps + 1):
                x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
                if 0 <= y < self.height * DOWN:
                    cells.append((x // ACROSS, y // DOWN))
                    self._add_dot(x, y, style)
        return cells

    def lines(self) -> list[Text]:
        return [
            Text.assemble(
                *(
                    ("".join(character for character, _ in run), style)
                    for style, run in groupby(row, lambda cell: cell[1])
                )
            )
            for row in self._cells
        ]

    def _dot(self, place: Place) -> tuple[int, int]:
        x, y = min(max(place[0], 0), 1), min(max(place[1], 0), 3)
        return round(x * (self.width * ACROSS - 1)), round((1 - y) * (self.height * DOWN - 1))

    def _add_dot(self, x: int, y: int, style: str) -> None:
        bits = ord(self._cells[y // DOWN][x // ACROSS][0]) - BLANK_BRAILLE
        bits = (bits if 0 <= bits < 256 else 0) | DOT_BITS[x % ACROSS][y % DOWN]
        self.put(x // ACROSS, y // DOWN, chr(BLANK_BRAILLE + bits), style)
