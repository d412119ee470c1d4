"""Finds the Linux control groups (v1 and v2) whose limits apply to this process."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

THIS_PROCESS = Path("/proc/self")


def enclosing_groups(controller: str, process: Path) -> Iterator[Path]:
    """Yield the folders of the process's own cgroup and of each ancestor that it can see."""
    for line in read_setting(process / "cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        is_v2 = not controllers
        if not is_v2 and controller not in controllers.split(","):
            continue
        for root, mount_point in _mounts(None if is_v2 else controller, process):
            # A container mounts only its own part of the hierarchy.
            if PurePosixPath(group).is_relative_to(root):
                below = PurePosixPath(group).relative_to(root)
                yield from (mount_point / folder for folder in (below, *below.parents))


def read_setting(file: Path) -> str:
    """Return a kernel file's text, or "" if this cgroup or this system has no such file."""
    try:
        return file.read_text(errors="surrogateescape").strip()
    except OSError:
        return ""


def _mounts(v1_controller: str | None, process: Path) -> Iterator[tuple[str, Path]]:
    """Yield the cgroup at the top of each mount of a hierarchy, and where it is mounted."""
    for line in read_setting(process / "mountinfo").splitlines():
        mount, _, file_system = line.partition(" - ")
        kind, *_, options = file_system.split()
        is_v1_match = kind == "cgroup" and v1_controller in options.split(",")
        if is_v1_match or (kind == "cgroup2" and v1_controller is None):
            root, mount_point = mount.split()[3:5]
            yield root, Path(mount_point)
