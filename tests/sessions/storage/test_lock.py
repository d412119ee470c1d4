"""The lock in a folder that several users share, and on file systems that lack one."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gpengine import InputError
from sessions import Session
from tests.helpers import small, wait_until
from tests.processes import started

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")

# It does its imports as root, since the other user may have no access to them.
COLLEAGUE = """
import os, sys, time
from sessions import Session
from tests.helpers import small
experiment = small("theirs")
with Session.write("warm-up") as session:
    session.add([experiment])
os.setgroups([]), os.setgid(65534), os.setuid(65534)
with Session.open(sys.argv[1]) as session:
    session.claim(by_asking=True)
    session.add([experiment])
    print(session.database.lock.is_asked_for, flush=True)
    while not session.database.lock.is_asked_for:
        time.sleep(0.01)
"""


@pytest.fixture
def shared():
    """A session that anyone may write to, in a sticky folder."""
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o1777)
        Session.write(path := Path(folder, "s.gpsession")).close()
        path.chmod(0o666)
        yield path


@contextmanager
def colleague(path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with started(sys.executable, "-c", COLLEAGUE, path, **pipes) as process:
        yield process


def leave_behind(path, suffix, mode):
    file = path.with_name(f".{path.name}.{suffix}")
    file.touch()
    file.chmod(mode)


@needs_root
@pytest.mark.parametrize("left_behind", [[], ["lock"], ["lock", "stop"]], ids=str)
def test_two_users_can_take_a_session_from_each_other(shared, left_behind, monkeypatch):
    monkeypatch.setattr("sessions.storage.lock.ANSWER_SECONDS", 120)
    for suffix in left_behind:
        leave_behind(shared, suffix, 0o644)
    with colleague(shared) as other:
        assert other.stdout.readline() == "False\n"
        with Session.open(shared) as session:
            assert session.follow()
            session.claim(by_asking=True)
            assert list(session.experiments) == ["theirs"]


@needs_root
def test_a_colleague_can_ask_for_a_session_that_is_open(shared):
    with Session.write(shared) as session:
        leave_behind(shared, "lock", 0o644)
        with colleague(shared) as other:
            wait_until(lambda: session.database.lock.is_asked_for or other.poll() is not None)
            session.release()
            assert other.stdout.readline() == "False\n"


@needs_root
def test_a_lock_file_that_cannot_be_opened_is_named(shared):
    leave_behind(shared, "lock", 0o600)
    with colleague(shared) as other:
        assert ".s.gpsession.lock; delete that while no gptui" in other.stdout.read()


@pytest.mark.parametrize(("umask", "mode"), [(0o002, 0o664), (0o077, 0o600)])
def test_the_session_follows_the_umask_and_its_lock_files_are_open_to_all(umask, mode):
    before = os.umask(umask)
    try:
        with Session.write("s") as first, Session.open("s") as second, ThreadPoolExecutor() as pool:
            asking = pool.submit(second.claim, by_asking=True)
            wait_until(lambda: Path(".s.stop").exists() and mode_of(".s.stop") == 0o666)
            first.release()
            asking.result()
    finally:
        os.umask(before)
    assert (mode_of("s"), mode_of(".s.lock")) == (mode, 0o666)


def mode_of(name):
    return Path(name).stat().st_mode & 0o777


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_with_no_flock_is_named_and_can_still_be_read(monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    Session.write("old").close()
    monkeypatch.setattr("fcntl.flock", flock)
    with pytest.raises(InputError, match="new is on a file system that does not support locks"):
        Session.open("new")
    with Session.open("old") as session:
        assert not session.follow()
        with pytest.raises(InputError, match="does not support locks"):
            session.add([small()])
