"""Reads and writes the two tables of runs: outcomes, and details (histories and best programs)."""

from collections.abc import Sequence
from itertools import repeat, starmap
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np

from gpengine.records import MEASURES, OUTCOME, Array
from sessions.experiments.stored import StoredExperiment
from sessions.storage.checksums import outcome_checksum, pack_measures, unpack_measures
from sessions.storage.packing import PackedRuns

_FIELDS = OUTCOME.names or ()
_PLAIN = [field for field in _FIELDS if field not in MEASURES]
_ROW = np.dtype([*((field, OUTCOME[field]) for field in _PLAIN), ("measures", object)])
# The limits catch damage from before there were checksums, and keep text from `outcome_checksum`.
# A `+` makes SQLite test the value, where it would trust the order of its keys.
_SOUND_OUTCOME = f"""CASE WHEN
    +run BETWEEN 1 AND :runs AND solved IN (0, 1) AND generation BETWEEN 0 AND :generations
    AND min(individuals, adjusted, goal_only) > 0 AND min(best_hits, best_size) >= -1
    AND max(+experiment, individuals, goal_only, best_hits, best_size) < 1e17
    AND typeof(adjusted) = 'real' AND typeof(cpu_seconds) = 'real'
    AND (:is_imported OR adjusted < 1e17 AND cpu_seconds BETWEEN 0 AND 1e9)
    AND typeof(best_fitness) IN ('real', 'null') AND typeof(measures) IN ('blob', 'null')
    THEN checksum = outcome_checksum(experiment, {", ".join(_PLAIN)}, measures) END
"""
# Rows that damage to their key has cut off from their run. An unreadable experiment keeps its own.
_ORPHAN = """
    NOT EXISTS (SELECT 1 FROM experiment WHERE id = {table}.experiment AND CASE
        WHEN json_valid(settings)
        THEN {table}.run BETWEEN 1 AND ifnull(json_extract(settings, '$.runs'), {table}.run)
        ELSE 1 END AND typeof({table}.run) = 'integer')
"""


def run_numbers(connection: Connection, stored: StoredExperiment) -> list[int]:
    """The planned runs of which any part is stored."""
    where = "WHERE experiment = ?1 AND run BETWEEN 1 AND ?2 AND typeof(run) = 'integer'"
    query = f"SELECT run FROM outcome {where} UNION SELECT run FROM detail {where} ORDER BY 1"
    return [run for [run] in connection.execute(query, (stored.key, stored.settings.runs))]


def read_outcomes(connection: Connection, stored: StoredExperiment, condition: str) -> Array:
    """The sound outcomes among those that meet the condition."""
    rows = connection.execute(
        f"SELECT {', '.join(_PLAIN)}, measures FROM outcome"
        f" WHERE experiment = :key AND {condition} AND {_SOUND_OUTCOME}",
        {"key": stored.key, "runs": stored.settings.runs}
        | {"generations": stored.settings.last_generation, "is_imported": stored.is_imported},
    )
    stored_rows = np.fromiter(rows, _ROW)
    outcomes, measures = (
        np.zeros(len(stored_rows), OUTCOME),
        unpack_measures(stored_rows["measures"]),
    )
    for field in _PLAIN:
        outcomes[field] = stored_rows[field]
    for index, field in enumerate(MEASURES):
        outcomes[field] = measures[:, index]
    return outcomes


def read_outcomes_after(
    connection: Connection, stored: StoredExperiment, run: int
) -> tuple[Array, bool]:
    """The sound outcomes past a run, and whether those are all that there should be."""
    query = "SELECT count(*) FROM outcome WHERE experiment = ? AND run > ?"
    [expected] = connection.execute(query, (stored.key, run)).fetchone()
    rows = read_outcomes(connection, stored, f"run > {run}") if expected else np.zeros(0, OUTCOME)
    is_in_order = (rows["run"][1:] > rows["run"][:-1]).all() and (rows["run"][:1] > run).all()
    lacks_imports = stored.is_imported and run + len(rows) != stored.settings.runs
    return rows, bool(is_in_order) and len(rows) == expected and not lacks_imports


class PackedDetails(NamedTuple):
    """A run's row in the `detail` table, still compressed."""

    history: Any = None
    program: Any = None
    positions: Any = None
    front: Any = None


def read_details(
    connection: Connection, stored: StoredExperiment, numbers: Sequence[int]
) -> list[PackedDetails]:
    """Return the details of each of these runs. Those of a missing run are empty."""
    query = "SELECT run, history, program, positions, front FROM detail WHERE experiment = ?"
    query += f" AND {among(numbers)}"
    found = {run: PackedDetails(*rest) for run, *rest in connection.execute(query, [stored.key])}
    return [found.get(run, PackedDetails()) for run in numbers]


def among(numbers: Sequence[int]) -> str:
    """Return the SQL condition that selects these runs."""
    return f"run IN ({', '.join(f'{number:d}' for number in numbers)})"


def write_runs(connection: Connection, key: int, batch: PackedRuns, replacing: bool) -> None:
    verb = "REPLACE" if replacing else "INSERT"
    _, outcomes, *details = batch
    measures = starmap(pack_measures, outcomes[list(MEASURES)].tolist())
    rows = [
        (key, *plain, packed)
        for plain, packed in zip(outcomes[_PLAIN].tolist(), measures, strict=True)
    ]
    connection.executemany(
        f"{verb} INTO outcome VALUES (?{', ?' * len(_PLAIN)}, ?, ?)",
        [(*row, outcome_checksum(*row)) for row in rows],
    )
    connection.executemany(
        f"{verb} INTO detail VALUES (?, ?, ?, ?, ?, ?)",
        zip(repeat(key), outcomes["run"].tolist(), *details),
    )


def count_orphan_rows(connection: Connection) -> int:
    """Count the rows that belong to no known run or experiment."""
    queries = (
        f"SELECT count(*) FROM {table} WHERE {_ORPHAN.format(table=table)}"
        for table in ("outcome", "detail", "label")
    )
    return sum(connection.execute(query).fetchone()[0] for query in queries)


def delete_orphan_rows(connection: Connection) -> int:
    """Delete each stray outcome or detail that lacks its other half, and count them.

    A stray run with both halves is kept, because its settings are what is wrong.
    """
    return sum(
        connection.execute(
            f"DELETE FROM {table} WHERE {_ORPHAN.format(table=table)} AND NOT EXISTS"
            f" (SELECT 1 FROM {other} WHERE (experiment, run) = ({table}.experiment, {table}.run))"
        ).rowcount
        for table, other in (("outcome", "detail"), ("detail", "outcome"))
    )
