"""Provides the lock that lets one process write a session, and a way to ask its holder for it.

Both are files beside the session, so that they work between the machines that share a folder.
"""

import errno
import os
import time
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path

from filelock import lock_descriptor

from gpengine import InputError

# Readers hold the lock for an instant, to see if it is free.
PROBE_SECONDS = 0.2
ANSWER_SECONDS = 10
POLL_SECONDS = 0.02
# The files are empty. The permissions of the folder and the session decide who may write.
SHARED_MODE = 0o666
NO_LOCKS = (
    "is on a file system that does not support locks; move it to a local disk, or mount this one "
    "with locking (such as `flock` on Lustre)"
)


class InUseError(InputError):
    """Another gptui holds the session's lock."""


class LockError(InputError):
    """The lock cannot be taken, though no other process may hold it."""


class WriterLock:
    """A lock file beside a session. The system releases it however its process ends."""

    def __init__(self, path: Path) -> None:
        self._path, target = path, path.resolve()
        self._file = target.with_name(f".{target.name}.lock")
        self._request = target.with_name(f".{target.name}.stop")
        self._held = ExitStack()
        self._holders = 0  # A session that is saved under its own name takes it twice.
        self._has_old_request = False

    def acquire(self, by_asking: bool = False) -> None:
        """Take the lock. With `by_asking`, leave a request for its holder, and wait longer."""
        try:
            if not self._holders:
                self._held.enter_context(self._wait_for_lock(by_asking))
            self._holders += 1
        finally:
            if by_asking or self._holders:
                with suppress(OSError):  # In a sticky folder, only its owner can delete it.
                    self._request.unlink()
                self._has_old_request = self._request.exists()

    def release(self) -> None:
        self._holders = max(self._holders - 1, 0)
        if not self._holders:
            self._held.close()

    @property
    def is_asked_for(self) -> bool:
        """Whether another process has asked for the lock.

        A request that could not be deleted counts only while an asker has it locked.
        """
        return _is_locked(self._request) if self._has_old_request else self._request.exists()

    @property
    def is_held_elsewhere(self) -> bool:
        return not self._holders and _is_locked(self._file)

    def _wait_for_lock(self, by_asking: bool) -> FileIO:
        deadline = time.monotonic() + (ANSWER_SECONDS if by_asking else PROBE_SECONDS)
        with ExitStack() as asking:
            while not (lock := self._try_lock(self._file)):
                if time.monotonic() > deadline:
                    silence = ", which does not answer" if by_asking else ""
                    raise InUseError(f"{self._path} is open in another gptui{silence}")
                if by_asking and (request := self._try_lock(self._request)):
                    asking.enter_context(request)
                time.sleep(POLL_SECONDS)
            return lock

    def _try_lock(self, path: Path) -> FileIO | None:
        try:
            _create_for_everyone(path)
            return _lock_if_free(path)
        except OSError as error:
            if error.errno in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise LockError(f"{self._path} {NO_LOCKS}") from None
            # NFS gives EBADF for a lock on a file that is open only for reading.
            if error.errno in (errno.EACCES, errno.EBADF) and path.exists():
                raise LockError(
                    f"{self._path} cannot be locked: you may not write to {path}; delete that "
                    "while no gptui has the session open, or have its owner run `chmod a+rw` on it"
                ) from None
            raise


def _create_for_everyone(path: Path) -> None:
    # A file system with no permissions of its own, such as FAT, refuses the change of mode.
    with suppress(FileExistsError), path.open("x") as file, suppress(OSError):
        os.fchmod(file.fileno(), SHARED_MODE)


def _lock_if_free(path: Path) -> FileIO | None:
    """Return the file, which stays locked until it is closed, or None if another has it locked."""
    try:
        file = FileIO(path, "r+")
    except PermissionError:  # A colleague's file. On a local disk, flock needs only read access.
        file = FileIO(path, "r")
    except FileNotFoundError:  # A request can be deleted at any moment.
        return None
    with ExitStack() as closing:
        closing.enter_context(file)
        if not lock_descriptor(file.fileno(), blocking=False):
            return None
        closing.pop_all()
        return file


def _is_locked(path: Path) -> bool:
    try:
        file = _lock_if_free(path)
    except OSError:
        return False
    if file:
        file.close()
    return file is None and path.exists()
