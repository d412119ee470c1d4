"""How a run's history and best program are packed for the session file, and unpacked."""

import json
import zlib
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from gpengine import limits
from gpengine.language import Language
from gpengine.primitives import Primitive
from gpengine.program import Program
from gpengine.records import CODE, HISTORY, FinishedRuns, Records


class PackedRuns(NamedTuple):
    """Finished runs of the named experiment, ready to be saved."""

    experiment: str
    outcomes: Records
    histories: list[bytes]
    programs: list[bytes]


@dataclass(frozen=True)
class RunDetails:
    history: Records
    program: Program


class StoredRun(NamedTuple):
    """All that is kept of one run. A part is None if it is missing or cannot be decoded."""

    number: int
    outcome: Any
    history: Records | None
    codes: Records | None

    @classmethod
    def unpack(cls, number: int, outcome: Any, history: object, program: object) -> StoredRun:
        # An imported run has no program.
        codes = np.zeros(0, CODE) if program == b"" else _decompress(program, CODE)
        return cls(number, outcome, unpack_history(history), codes)


class StoredLanguage(BaseModel):
    """What the codes of an experiment's programs stand for."""

    branches: list[str]
    primitives: list[tuple[str, Annotated[int, Field(ge=0, le=limits.TREE_NODES)]]]

    @classmethod
    def of(cls, language: Language) -> StoredLanguage:
        branches = [branch.name for branch in language.branches]
        return cls(branches=branches, primitives=list(language.primitives))

    @property
    def primitive_set(self) -> list[Primitive]:
        return [Primitive(*each) for each in self.primitives]

    def decode(self, codes: Records) -> Program:
        if not len(codes):
            return Program({})
        return Program.decode(codes, self.primitive_set, self.branches)


def pack_runs(experiment: str, runs: FinishedRuns) -> PackedRuns:
    return PackedRuns(
        experiment,
        runs.outcomes,
        [_compress(history) for history in runs.histories],
        [_compress(codes) if len(codes) else b"" for codes in runs.programs],
    )


def pack_language(language: Language) -> str:
    return json.dumps(StoredLanguage.of(language).model_dump())


def unpack_history(packed: object) -> Records | None:
    return _decompress(packed, HISTORY)


def _compress(values: Records) -> bytes:
    # A small window is much quicker to set up, and these arrays are short.
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=4)
    return compressor.compress(values.tobytes()) + compressor.flush()


def _decompress(packed: object, dtype: np.dtype[Any]) -> Records | None:
    """Return None if the bytes are damaged, which zlib's checksum shows."""
    try:
        return np.frombuffer(zlib.decompress(packed), dtype) if isinstance(packed, bytes) else None
    except zlib.error, ValueError:
        return None
