"""Upper limits on the size of inputs and settings, and checks against them."""

from gpengine.errors import InputError

BOOLEAN_INPUTS = 20
DATA_ROWS = 1_000_000
POPULATION = 1_000_000
GENERATIONS = 100_000_000
WHOLE_HISTORY = 100_000  # A run that may have more generations keeps a sample of them.
EVALUATIONS = 10**12
RUNS = 1_000_000
EXPERIMENTS = 10_000
WORKERS = 4_096

INPUT_FILE_BYTES = 320 * 2**20
INPUT_FILE_LINES = 25_000_000  # The longest log fits, with a blank line after each row.
LINE_LENGTH = 2**22  # The widest trail fits.
LINE_VALUES = 20_000  # The widest table fits, with as many columns again that are ignored.
RESULT_ROWS = 10_000_000

STUDY_TOKENS = 2_000_000  # Keys, values, punctuation, comments and line breaks.
STUDY_TABLES = 250_000  # And lists.
STUDY_VALUES = 1_000_000  # With the defaults and sweeps written out.
NESTING = 12
TEXT_LENGTH = 4_096  # Of a quoted value or a form's field. The longest path fits.
NUMBER_LENGTH = 100

BOOLEAN_OUTPUTS = 62
DATA_COLUMNS = 10_000
DATA_CELLS = 50_000_000
EQUAL_NAMES = 200
TRAIL_CELLS = 4_000_000
NAME_LENGTH = 200
NOTE_LENGTH = 2_000
STAGES = 1_000
DEPTH = 1_000
TREE_NODES = 1_000_000
ADFS = 16
GENES = 200
ARGUMENTS = 10  # Of an ADF or a frozen function.
PARTS = 64
ANT_STEPS = 1_000_000


def check(count: int, limit: int, things: str) -> None:
    """Raise an InputError if a count is over its limit. `things` names what was counted."""
    if count > limit:
        shown = f"{count:,}" if count < 10**18 else "over 10^18"  # It may have any length.
        raise InputError(f"has {shown} {things}; the limit is {limit:,}")


def check_so_far(count: int, limit: int, things: str) -> None:
    """Like `check`, for a running count whose total is not yet known."""
    if count > limit:
        raise InputError(f"has more than the limit of {limit:,} {things}")
