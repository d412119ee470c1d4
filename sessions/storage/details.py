"""How a run's history and best program are packed for the session file, and unpacked."""

import json
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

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


def pack_runs(experiment: str, runs: FinishedRuns) -> PackedRuns:
    return PackedRuns(
        experiment,
        runs.outcomes,
        [_compress(history) for history in runs.histories],
        [_compress(codes) if len(codes) else b"" for codes in runs.programs],
    )


def pack_language(language: Language) -> str:
    branches = [branch.name for branch in language.branches]
    return json.dumps({"branches": branches, "primitives": language.primitives})


def unpack_details(history: bytes, program: bytes, language: str) -> RunDetails:
    if not program:  # It was imported.
        return RunDetails(unpack_history(history), Program({}))
    names = json.loads(language)
    primitives = [Primitive(*each) for each in names["primitives"]]
    codes = np.frombuffer(zlib.decompress(program), CODE).tolist()
    return RunDetails(unpack_history(history), Program.decode(codes, primitives, names["branches"]))


def unpack_history(packed: bytes) -> Records:
    return np.frombuffer(zlib.decompress(packed), HISTORY)


def _compress(values: Records) -> bytes:
    # A small window is much quicker to set up, and these arrays are short.
    compressor = zlib.compressobj(level=1, wbits=11, memLevel=4)
    return compressor.compress(values.tobytes()) + compressor.flush()
