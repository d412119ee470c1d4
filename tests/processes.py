"""Real processes for the tests and the benchmarks. Servers listen on loopback only."""

import getpass
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gpengine import InputError
from sessions import Session
from tests.helpers import wait_until

GPTUI = [sys.executable, "-m", "tui"]
SSHD = shutil.which("sshd") or shutil.which("/usr/sbin/sshd")


@contextmanager
def started(*command, **options):
    quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    with subprocess.Popen(list(map(str, command)), **quiet | options) as process:
        try:
            yield process
        finally:
            process.kill()


def saved(path):
    with suppress(InputError), Session.read(path) as session:
        return sum(each.saved for each in session.experiments.values())
    return 0


def has_writer(path):
    with Session.read(path) as session:
        return session.follow()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def dask_cluster(workers):
    """The scheduler's address and process, and the workers' processes."""
    dask, port = Path(sys.executable).with_name("dask"), free_port()
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        scheduler = stack.enter_context(started(dask, "scheduler", "--port", port, *local))
        worker = [dask, "worker", address, "--nthreads", 1, "--no-nanny", *local]
        Path("elsewhere").mkdir(exist_ok=True)
        processes = [stack.enter_context(started(*worker, cwd="elsewhere")) for _ in range(workers)]
        wait_until(lambda: is_listening(port))
        yield address, scheduler, processes


@contextmanager
def ssh_server():
    """The command that logs in to it."""
    folder, port = Path.cwd(), free_port()
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with suppress(OSError):
        Path("/run/sshd").mkdir(exist_ok=True)  # As root, it does not start without this.
    Path("sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {folder}/user.pub\nPasswordAuthentication no\n"
    )
    with started(SSHD, "-D", "-f", folder / "sshd_config"):
        wait_until(lambda: is_listening(port))
        yield [
            *("ssh", "-tt", "-F", "none", "-i", f"{folder}/user", "-p", str(port)),
            *("-o", "StrictHostKeyChecking=no", "-o", f"UserKnownHostsFile={folder}/known"),
            f"{getpass.getuser()}@127.0.0.1",
        ]


def peak_megabytes(*command):
    """Run it to its end. The system's own figure would include this process's peak."""
    peak = 0
    with started(*command) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.01)
    assert process.returncode == 0
    return peak // 1024
