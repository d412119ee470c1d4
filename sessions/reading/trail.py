"""Ant trails. ECJ's layout starts with a width and a height, and DEAP's marks the start with S."""

import re

import numpy as np

from gpengine import InputError, limits
from gpengine.problems.dataset import Dataset
from sessions.reading.text import LineError

_SIZE = re.compile(r"\s*([0-9]{1,9})[ \t]+([0-9]{1,9})[ \t]*\n")


def looks_like_trail(text: str) -> bool:
    size = _SIZE.match(text)
    return bool(re.fullmatch(r"[\s.Ss]*#[\s#.Ss]*", text[size.end() if size else 0 :][:100_000]))


def read_trail(text: str) -> Dataset:
    size = _SIZE.match(text)
    start = size.end() if size else len(text) - len(text.lstrip("\n"))
    rows = [row.rstrip().upper() for row in text[start:].rstrip().splitlines()]
    if size:
        width, height = int(size[1]), int(size[2])
    else:
        width, height = len(rows[0]) if rows else 0, len(rows)
    limits.check(width * height, limits.TRAIL_CELLS, "cells")
    cells = np.zeros((height, width), np.uint8)
    first_line = len(text[:start].splitlines()) + 1
    for number, row in enumerate(rows):
        if stranger := re.search("[^#. S]", row):
            raise LineError(first_line + number, f"has {stranger[0]!r}; a cell is #, . or S")
        if number >= height or len(row) > width or (len(row) < width and not size):
            raise LineError(first_line + number, f"does not fit a grid of {width} by {height}")
        cells[number, : len(row)] = list(row.encode())
    if len(starts := np.argwhere(cells == ord("S"))) > 1:
        raise InputError("has more than one S")
    # The grid is a torus, so it can be turned until the start is at the top left.
    return Dataset.trail(np.roll(cells == ord("#"), -starts.sum(axis=0), axis=(0, 1)))
