"""Reads trails for the artificial ant problem.

ECJ's layout starts with a width and a height, and DEAP's marks the start with S.
"""

import re

import numpy as np

from gpengine import InputError, limits
from gpengine.problems.dataset import Dataset
from sessions.readers.text import LineError, filled_lines

_SIZE = re.compile(r"\s*([0-9]{1,9})[ \t]+([0-9]{1,9})[ \t]*\n")


def looks_like_trail(text: str) -> bool:
    size = _SIZE.match(text)
    return bool(re.fullmatch(r"[\s.Ss]*#[\s#.Ss]*", text[size.end() if size else 0 :][:100_000]))


def read_trail(text: str) -> Dataset:
    size = _SIZE.match(text)
    start = size.end() if size else len(text) - len(text.lstrip("\n"))
    grid, lines_above = text[start:].rstrip(), text.count("\n", 0, start)
    if size:
        width, height = int(size[1]), int(size[2])
    else:
        _, first_row = next(filled_lines(grid), (0, ""))
        width, height = len(first_row.rstrip()), grid.count("\n") + 1
    limits.check(width * height, limits.TRAIL_CELLS, "cells")
    cells = np.zeros((height, width), np.uint8)
    misfit = f"does not fit a grid of {width} by {height}"
    for filled, (number, line) in enumerate(filled_lines(grid), start=1):
        row = line.rstrip().upper()
        if number > filled and not size:  # A row was blank.
            raise LineError(lines_above + filled, misfit)
        if bad_cell := re.search("[^#. S]", row):
            raise LineError(lines_above + number, f"has {bad_cell[0]!r}; a cell is #, . or S")
        if number > height or len(row) > width or (len(row) < width and not size):
            raise LineError(lines_above + number, misfit)
        cells[number - 1, : len(row)] = list(row.encode())
    starts = np.argwhere(cells == ord("S"))
    if len(starts) > 1:
        raise InputError("has more than one S")
    # The grid is a torus, so it can be turned until the start is at the top left.
    return Dataset.trail(np.roll(cells == ord("#"), -starts.sum(axis=0), axis=(0, 1)))
