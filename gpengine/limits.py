"""The largest inputs that are accepted."""

from gpengine.errors import InputError

BOOLEAN_INPUTS = 20
DATA_ROWS = 1_000_000
POPULATION = 1_000_000
GENERATIONS = 100_000
RUNS = 1_000_000
EXPERIMENTS = 10_000
INPUT_FILE_BYTES = 256 * 2**20

BOOLEAN_OUTPUTS = 62
DATA_COLUMNS = 10_000
TRAIL_CELLS = 4_000_000
NAME_LENGTH = 200
NOTE_LENGTH = 2_000
STAGES = 1_000
DEPTH = 1_000
TREE_NODES = 1_000_000
ADFS = 16
ARGUMENTS = 10  # Of an ADF or a frozen function.
PARTS = 64
ANT_STEPS = 1_000_000


def check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"has {count:,} {things}; the limit is {limit:,}")
