"""The number of cores that this process can keep busy."""

import os
from math import ceil
from pathlib import Path

from gpengine.machine.cgroups import THIS_PROCESS, enclosing_groups, read_setting


def usable_cores(process: Path = THIS_PROCESS) -> int:
    """Return the cores that CPU affinity and the quota of every enclosing cgroup allow."""
    quotas = filter(None, map(_quota_in_cores, enclosing_groups("cpu", process)))
    return min([os.process_cpu_count() or 1, *quotas])


def _quota_in_cores(group: Path) -> int | None:
    quota, _, period = read_setting(group / "cpu.max").partition(" ")
    if not quota:
        quota = read_setting(group / "cpu.cfs_quota_us")
        period = read_setting(group / "cpu.cfs_period_us")
    # With no quota, v2 says "max" and v1 says -1.
    return ceil(int(quota) / int(period)) if quota.isdigit() and period.isdigit() else None
