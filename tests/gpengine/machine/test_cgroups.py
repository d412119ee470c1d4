"""Limits on memory and cores, read from folders that imitate /proc and /sys/fs/cgroup."""

from pathlib import Path

import pytest

from gpengine.machine.free_memory import free_memory
from gpengine.machine.usable_cores import usable_cores

V2 = "30 20 0:26 / {}/unified rw shared:4 - cgroup2 cgroup2 rw,nsdelegate"
V1_MEMORY = "31 20 0:27 / {}/memory rw - cgroup cgroup rw,memory"
V1_CPU = "32 20 0:28 / {}/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct"
V1_CONTAINER = "31 20 0:27 /docker/abc {}/memory ro master:9 - cgroup cgroup rw,memory"


def process_in(groups, mounts, files):
    mountinfo = "\n".join(each.format(Path.cwd()) for each in mounts)
    for name, text in (files | {"proc/cgroup": groups, "proc/mountinfo": mountinfo}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"{text}\n")
    return Path("proc").resolve()


@pytest.mark.parametrize(
    ("changes", "free"),
    [
        ({}, 9000 - (5000 - 300)),
        ({"job/memory.high": 6000}, 6000 - (5000 - 300)),
        ({"job/memory.high": 4000}, 0),
        ({"job/step/memory.max": 1500}, 1500 - 1000),
        ({"job/step/memory.max": 8000}, 9000 - (5000 - 300)),
    ],
)
def test_v2_memory_is_the_least_that_any_ancestor_has_left(changes, free):
    files = {
        "job/memory.max": 9000,
        "job/memory.high": "max",
        "job/memory.current": 5000,
        "job/memory.stat": "anon 4000\nfile 1000\nshmem 700\nactive_file 100\ninactive_file 200",
        "job/step/memory.max": "max",
        "job/step/memory.current": 1000,
    }
    files = {f"unified/{name}": text for name, text in (files | changes).items()}
    assert free_memory(process_in("0::/job/step", [V2], files)) == free


@pytest.mark.parametrize(
    ("mount", "group", "folder"),
    [(V1_MEMORY, "/job/step", "memory/job"), (V1_CONTAINER, "/docker/abc/step", "memory")],
)
def test_v1_memory_takes_in_the_cache_of_descendants(mount, group, folder):
    files = {
        f"{folder}/memory.limit_in_bytes": 9000,
        f"{folder}/memory.usage_in_bytes": 5000,
        f"{folder}/memory.stat": "inactive_file 1\ntotal_inactive_file 200\ntotal_active_file 100",
        f"{folder}/step/memory.limit_in_bytes": 9223372036854771712,
    }
    assert free_memory(process_in(f"4:memory:{group}\n0::/", [V2, mount], files)) == 4300


@pytest.mark.parametrize(("quota", "cores"), [(250_000, 3), (1000, 1), (10**8, 64), (None, 64)])
@pytest.mark.parametrize("groups", ["0::/job/step", "2:cpu,cpuacct:/job/step\n3:cpuset:/\n0::/"])
def test_cores_are_within_the_quota_of_every_ancestor(monkeypatch, groups, quota, cores):
    monkeypatch.setattr("os.process_cpu_count", lambda: 64)
    files = {
        "unified/job/cpu.max": f"{quota or 'max'} 100000",
        "unified/job/step/cpu.max": "max 100000",
        "cpu,cpuacct/job/cpu.cfs_quota_us": quota or -1,
        "cpu,cpuacct/job/cpu.cfs_period_us": 100_000,
        "cpu,cpuacct/job/step/cpu.cfs_quota_us": -1,
        "cpu,cpuacct/job/step/cpu.cfs_period_us": 100_000,
    }
    assert usable_cores(process_in(groups, [V2, V1_CPU], files)) == cores


def test_without_cgroups_the_machine_is_the_limit(monkeypatch):
    monkeypatch.setattr("os.process_cpu_count", lambda: 64)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 7}))
    assert (usable_cores(Path.cwd()), free_memory(Path.cwd())) == (64, 7)
