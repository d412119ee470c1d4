"""How much damage `verify` misses, how much `--repair` mends, and how fast it checks."""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path

from sessions import verify
from tests.helpers import finished_session, small
from tests.sessions.damaged import damaged_copies, results_in, session_of_every_kind

COPIES = 600
LARGE_RUNS = 100_000


def random_bytes():
    original = session_of_every_kind("original", runs=20)
    expected, counts = results_in(original), Counter()
    for number, contents in enumerate(damaged_copies(original, COPIES, seed=1)):
        copy = Path(f"copy-{number}")
        copy.write_bytes(contents)
        results = results_in(copy)
        if results == expected:
            continue
        counts["changed or refused"] += 1
        changed = ", ".join(it for it in expected if results and results[it] != expected[it])
        for name, runs in (("verify", 3), ("verify --all", None)):
            if verify(copy, runs).is_sound:
                counts[f"passed by {name}, with changed {changed}"] += 1
                continue
            verify(copy, runs, repair=True)
            counts["restored by --repair"] += results_in(copy) == expected
            break
    print(f"Of {COPIES} copies with one damaged byte:")
    for what, count in sorted(counts.items()):
        print(f"  {count:4} {what}")


def speed():
    path = finished_session(Path("large"), small(runs=LARGE_RUNS))
    start = time.process_time()
    assert verify(path).is_sound
    seconds, megabytes = time.process_time() - start, path.stat().st_size / 1e6
    print(f"Checking {LARGE_RUNS:,} runs ({megabytes:.0f} MB) takes {seconds:.1f} s of CPU time.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        random_bytes()
        speed()
