"""Finds the memory that this process can still use, with the cgroup limits that psutil ignores."""

from functools import cache
from pathlib import Path

import psutil

from gpengine.machine.cgroups import THIS_PROCESS, enclosing_groups, read_setting

# Past memory.high a process is not killed, but it is throttled until it hardly moves.
LIMIT_FILES = ("memory.max", "memory.high", "memory.limit_in_bytes")
V1_UNLIMITED = 2**62  # v2 says "max", and v1 gives a number near 2**63.


def free_memory(process: Path = THIS_PROCESS) -> int:
    """Return the bytes left on the machine or in any enclosing cgroup, whichever is least."""
    left = [limit - _usage(group) for group, limit in _limits(process)]
    return max(0, min([psutil.virtual_memory().available, *left]))


@cache
def _limits(process: Path) -> list[tuple[Path, int]]:
    limits = []
    for group in enclosing_groups("memory", process):
        texts = (read_setting(group / name) for name in LIMIT_FILES)
        least = min((int(text) for text in texts if text.isdigit()), default=V1_UNLIMITED)
        if least < V1_UNLIMITED:
            limits.append((group, least))
    return limits


def _usage(group: Path) -> int:
    """Return what a cgroup and its descendants use, less the cache that the kernel can reclaim."""
    used = read_setting(group / "memory.current") or read_setting(group / "memory.usage_in_bytes")
    stat = dict(line.split() for line in read_setting(group / "memory.stat").splitlines())
    # `file` and `cache` would include tmpfs, which cannot be dropped. In v1, only the counts that
    # start with `total_` include descendants.
    cache_lists = ("active_file", "inactive_file")
    cached = sum(int(stat.get(f"total_{name}", stat.get(name, 0))) for name in cache_lists)
    return max(0, int(used or 0) - cached)
