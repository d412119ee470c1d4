"""Damaged sessions, for the tests and the benchmark."""

import random
import re
from pathlib import Path

from gpengine import InputError
from gpengine.records import OUTCOME
from sessions import Race, Session, editing, run
from sessions.integrity.damage import every_experiment
from sessions.storage.database import PAGE_BYTES
from tests.helpers import small
from tests.sessions.readers.test_problems import HALF_ADDER, POINTS, read
from tests.sessions.test_importing import DEAP, RUNS, imported
from tests.sessions.test_plugins import GATE, load
from tests.sessions.test_session import execute

# Each spoils run 3 of a Boolean experiment.
RUN_DAMAGE = [
    f"{change} WHERE run = 3"
    for change in (
        "UPDATE outcome SET solved = NOT solved",
        "UPDATE outcome SET generation = generation + 1",
        "UPDATE outcome SET generation = 'x'",
        "UPDATE outcome SET individuals = individuals + 1",
        "UPDATE outcome SET adjusted = -adjusted",
        "UPDATE outcome SET goal_only = goal_only - 1",
        "UPDATE outcome SET best_fitness = best_fitness + 1",
        "UPDATE outcome SET best_hits = best_hits - 1",
        "UPDATE outcome SET best_size = best_size + 1",
        "UPDATE outcome SET measures = x'000000000000f03f'",
        "UPDATE detail SET history = substr(history, 2)",
        "UPDATE detail SET program = x'00'",
        "UPDATE detail SET positions = x'00'",
        "UPDATE detail SET program = 5",
        "DELETE FROM detail",
        "DELETE FROM outcome",
    )
]
RESULTS = [field for field in OUTCOME.names if field != "cpu_seconds"]


def session_of_every_kind(path, runs):
    load(GATE)
    points = read(POINTS).model_copy(update={"test_share": 0.3})
    kinds = {
        "direct": {"adfs": [2]},
        "staged": {"baseline": "direct", "stages": [{"cases": 4, "generations": 3}]},
        "ladder": {"stages": [{"problem": "even-2-parity", "generations": 3}]},
        "parts": {"stages": [{"parts": 2, "main": "select", "generations": 3}]},
        "steady": {"search": "steady-state", "give_up_after": 3},
        "table": {"problem": read(HALF_ADDER)},
        "points": {"problem": points},
        "ant": {"problem": "santa-fe-ant"},
        "plug-in": {"functions": ["gate", "and"]},
        "deleted": {},
        "gap": {},
    }
    with Session.write(path) as session:
        session.add(small(name, runs=runs, **settings) for name, settings in kinds.items())
        run(session)
        session.set_race("direct", "staged", Race(cap=runs, is_over=True))
        session.edit(editing.delete, "deleted")
        session.edit(editing.annotate, "direct", "a note")
        imported(RUNS, session=session, name="imported outcomes")
        imported(DEAP, session=session, name="imported log", solved="<=0")
    for table in ("outcome", "detail"):
        gap = "SELECT id FROM experiment WHERE name = 'gap'"
        execute(path, f"DELETE FROM {table} WHERE run = 2 AND experiment = ({gap})")
    execute(path, "VACUUM")  # So that the deleted rows are not among the bytes that get damaged.
    return Path(path)


def damaged_copies(original, copies, seed):
    """Yield the contents with one random byte changed. The empty parts of pages are spared."""
    dice, whole = random.Random(seed), original.read_bytes()
    unused = {at for zeros in re.finditer(b"\0{32,}", whole) for at in range(*zeros.span())}
    used = [at for at in range(len(whole)) if at not in unused]
    for _ in range(copies):
        copy = bytearray(whole)
        # One bit is the hardest to notice, and any other value the most likely to break a reader.
        copy[dice.choice(used)] ^= dice.choice([1 << dice.randrange(8), dice.randrange(1, 256)])
        yield bytes(copy)


def spoil_a_page(path, table):
    """Overwrite a page in the middle of a table."""
    query = f"SELECT pageno FROM dbstat WHERE name = '{table}' AND pagetype = 'leaf'"
    pages = execute(path, query)
    with Path(path).open("r+b") as file:
        file.seek((pages[len(pages) // 2][0] - 1) * PAGE_BYTES)
        file.write(b"\xff" * PAGE_BYTES)
    return Path(path)


def results_in(path):
    """All that a session holds apart from CPU times and notes, or None if it is refused."""
    try:
        with Session.read(path) as session:
            experiments = every_experiment(session)
            return {
                "settings": [
                    (it.settings.model_dump_json(), it.seed, it.extended, it.cancelled, it.deleted)
                    for it in experiments
                ],
                "races": dict(session.experiments.races),
                "labels": [session.labels(it) for it in experiments],
                "imported runs": [_runs(session, it) for it in experiments if it.is_imported],
                "runs": [_runs(session, it) for it in experiments if not it.is_imported],
            }
    except InputError:
        return None


def _runs(session, stored):
    outcomes = session.saved_runs(stored)
    details = (session.store.details(stored, number) for number in outcomes["run"].tolist())
    return (
        repr(outcomes[RESULTS].tolist()),  # As text, so that one NaN equals another.
        [each and (each.history.tobytes(), each.program) for each in details],
    )
