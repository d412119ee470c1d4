"""The memory that this process can still take. psutil sees the machine's, not a container's."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path

import psutil

GROUPS, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def free_memory() -> int:
    free, limit = psutil.virtual_memory().available, group_limit(GROUPS, OWN_GROUPS)
    return int(min(free, limit - psutil.Process().memory_info().rss)) if limit < inf else free


@cache
def group_limit(groups: Path, own_groups: Path) -> float:
    """The least of the limits on this process's control group and those above it."""
    least = inf
    for file in _limit_files(groups, own_groups):
        with suppress(OSError, ValueError):  # With no limit it says "max".
            least = min(least, int(file.read_text()))
    return least


def _limit_files(groups: Path, own_groups: Path) -> Iterator[Path]:
    for line in own_groups.read_text().splitlines() if own_groups.exists() else ():
        _, controllers, place = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        if controllers in ("", "memory"):
            group = Path(place.lstrip("/"))
            yield from (groups / controllers / each / name for each in (group, *group.parents))
