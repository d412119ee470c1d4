"""Compresses a run's history and best program for the session file, and unpacks them.

A history's positions are the generation number and the cost so far of each of its rows.
"""

import json
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from gpengine import limits
from gpengine.problems.language import Language
from gpengine.problems.primitives import Primitive
from gpengine.records import (
    CODE,
    GENERATION_MEASURES,
    HISTORY,
    POSITION,
    Array,
    FinishedRuns,
    FrontMember,
    interpolated_costs,
)
from gpengine.representations.tree.program import Program
from gpengine.settings.experiment import Experiment

# A row of a history as two strings of bytes, which are much quicker to copy than its fields.
_PARTS = np.dtype(
    [("measures", f"V{GENERATION_MEASURES.itemsize}"), ("position", f"V{POSITION.itemsize}")]
)


class PackedRuns(NamedTuple):
    """Finished runs of the named experiment, ready to be saved."""

    experiment: str
    outcomes: Array
    histories: list[bytes]
    programs: list[bytes]
    positions: list[bytes | None]  # None where the outcome and the population imply them.
    fronts: list[bytes | None]


class FrontProgram(NamedTuple):
    """A program on a run's Pareto front. Its errors are on the scale of an outcome's."""

    size: int
    fitness: float
    test_error: float
    program: Program


@dataclass(frozen=True)
class RunDetails:
    """A run's history, with a row for each recorded generation, and its best program."""

    history: Array
    program: Program
    front: list[FrontProgram]  # From the smallest up, if the search keeps a Pareto front.


class StoredRun(NamedTuple):
    """All that is kept of one run. A part is None if it is missing or cannot be decoded."""

    number: int
    outcome: Any
    history: Array | None
    codes: Array | None
    front: list[FrontMember] | None

    @property
    def parts(self) -> tuple[Any, Array | None, str | None]:
        """The outcome, the history, and the programs as text, in which one NaN equals another."""
        if self.codes is None or self.front is None:
            return self.outcome, self.history, None
        return self.outcome, self.history, repr((self.codes.tobytes(), self.front))


class StoredLanguage(BaseModel):
    """The branches and primitives that the codes of an experiment's programs stand for."""

    branches: list[str]
    primitives: list[tuple[str, Annotated[int, Field(ge=0, le=limits.TREE_NODES)]]]

    @classmethod
    def of(cls, language: Language) -> StoredLanguage:
        branches = language.program_branches
        return cls(branches=branches, primitives=list(language.primitives))

    @property
    def primitive_set(self) -> list[Primitive]:
        return [Primitive(*primitive) for primitive in self.primitives]

    def decode(self, codes: Array) -> Program:
        if not len(codes):
            return Program({})
        return Program.decode(codes, self.primitive_set, self.branches)


def pack_runs(experiment: Experiment, runs: FinishedRuns) -> PackedRuns:
    totals = zip(runs.histories, runs.outcomes["individuals"].tolist(), strict=True)
    return PackedRuns(
        experiment.name,
        runs.outcomes,
        [_compress(measures_of(history)) for history in runs.histories],
        [_compress(codes.tobytes()) if len(codes) else b"" for codes in runs.programs],
        [_pack_positions(history, experiment.population, total) for history, total in totals],
        [_pack_front(runs.fronts.get(run)) for run in runs.outcomes["run"].tolist()],
    )


def pack_language(language: Language) -> str:
    """Return the JSON of a `StoredLanguage`."""
    return json.dumps(StoredLanguage.of(language).model_dump())


def unpack_history(packed: object, positions: object, population: int, total: int) -> Array | None:
    """Return a history, or None if either part is damaged. `total` is what the run cost."""
    measures = _decompress(packed, GENERATION_MEASURES)
    if measures is None:
        return None
    unpacked: Array | None
    if positions is None:
        unpacked = _implied_positions(len(measures), population, total)
    else:
        unpacked = _decompress(positions, POSITION)
    if unpacked is None or len(unpacked) != len(measures):
        return None
    return np.hstack([_as_bytes(measures), _as_bytes(unpacked)]).view(HISTORY)[:, 0]


def unpack_program(packed: object) -> Array | None:
    """Return a program's codes, or None if they are damaged. An imported run has no codes."""
    return np.zeros(0, CODE) if packed == b"" else _decompress(packed, CODE)


def unpack_front(packed: object, is_kept: bool) -> list[FrontMember] | None:
    """Return a Pareto front, or None if it is damaged. It is empty if the search keeps none."""
    if not is_kept:
        return []
    text = _decompress(packed, np.dtype(np.uint8))
    return None if text is None else [FrontMember(*member) for member in json.loads(text.tobytes())]


def measures_of(history: Array) -> bytes:
    """Return the bytes of a history, without its positions."""
    return history.view(_PARTS)["measures"].tobytes()


def _pack_front(front: list[FrontMember] | None) -> bytes | None:
    return None if front is None else _compress(json.dumps(front).encode())


def _pack_positions(history: Array, population: int, total: int) -> bytes | None:
    positions = history.view(_PARTS)["position"].tobytes()
    is_implied = positions == _implied_positions(len(history), population, total).tobytes()
    return None if is_implied else _compress(positions)


@lru_cache(maxsize=256)
def _implied_positions(rows: int, population: int, total: int) -> Array:
    positions = np.empty(rows, POSITION)
    positions["generation"] = np.arange(rows)
    positions["individuals"] = interpolated_costs(rows, population, total)
    return positions


def _as_bytes(records: Array) -> Array:
    """A row of bytes for each record. Slicing those is much quicker than copying fields."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


def _compress(data: bytes) -> bytes:
    # A small window is much quicker to set up, and these arrays are short.
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=4)
    return compressor.compress(data) + compressor.flush()


def _decompress(packed: object, dtype: np.dtype[Any]) -> Array | None:
    """Return None if the bytes are damaged, which zlib's checksum shows."""
    try:
        return np.frombuffer(zlib.decompress(packed), dtype) if isinstance(packed, bytes) else None
    except zlib.error, ValueError:
        return None
