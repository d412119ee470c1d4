"""Makes the changes that repair a session file, after keeping a copy of it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from gpengine.records import OUTCOME, FinishedRuns
from sessions.experiments.stored import StoredExperiment
from sessions.session import Session
from sessions.storage import SUFFIX
from sessions.storage.packing import StoredRun, pack_runs
from sessions.storage.run_comparison import compare_parts


def is_same_run(damaged: StoredRun, replayed: StoredRun) -> bool:
    """Whether most of what can be read of a damaged run agrees with its replay.

    Otherwise the replay is another run, from damaged settings or another maths library.
    """
    agreement = compare_parts(damaged, replayed).values()
    return 2 * sum(agreement) > len(agreement)


class Repair:
    """The repairs to one session file, which is backed up before the first of them.

    Changes go to `readable`. If that is a salvaged copy, `finish` puts it in the file.
    """

    def __init__(self, original: Session, readable: Session) -> None:
        self._original, self._readable = original, readable
        self._store = readable.store
        self.backup: Path | None = None

    def replace_runs(self, stored: StoredExperiment, runs: Sequence[StoredRun]) -> None:
        self._keep_backup()
        _, outcomes, histories, programs, _ = map(list, zip(*runs, strict=True))
        fronts = {run.number: run.front or [] for run in runs if stored.settings.keeps_front}
        finished = FinishedRuns(np.array(outcomes, OUTCOME), histories, programs, fronts)
        self._store.put_runs([(stored.key, pack_runs(stored.settings, finished))], replacing=True)

    def restore_primitive_set(self, stored: StoredExperiment) -> bool:
        """Rebuild the list of primitives from the settings. Return whether that was possible."""
        self._keep_backup()
        return self._store.restore_primitive_set(stored)

    def restore_experiments(self) -> None:
        """Rewrite each damaged experiment's row from its sound copy."""
        self._keep_backup()
        self._store.restore_experiments()

    def delete_orphan_rows(self) -> int:
        """Delete the rows that belong to no known run, and return how many there were."""
        self._keep_backup()
        return self._store.delete_orphan_rows()

    def finish(self) -> bool:
        """Put any salvaged copy in the file's place. Return whether the file has changed."""
        if self._readable is not self._original:
            self._keep_backup()
            self._original.database.overwrite_with(self._readable.database)
        return self.backup is not None

    def _keep_backup(self) -> None:
        if self.backup is None:
            path = self._original.path
            assert path
            names = (path.with_name(f"{path.stem}-damaged-{n}{SUFFIX}") for n in count(1))
            backup = next(name for name in names if not name.exists())
            self._original.database.copy_to(backup).close()
            self.backup = backup
