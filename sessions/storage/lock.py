"""The lock that lets one process write a session, and the way to ask for it.

Both are files beside the session, so that they work between the machines that share a folder.
"""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from gpengine import InputError

# Followers hold the lock for an instant, to see if it is free.
GLANCE_SECONDS = 0.2
ANSWER_SECONDS = 10


class InUseError(InputError):
    pass


class WriterLock:
    """The system ends it with its process, however that ends."""

    def __init__(self, path: Path) -> None:
        self._path, target = path, path.resolve()
        file = target.with_name(f".{target.name}.lock")
        self._lock = FileLock(file, thread_local=False, fallback_to_soft=False)
        self._request = target.with_name(f".{target.name}.stop")

    def acquire(self, by_asking: bool = False) -> None:
        try:
            if by_asking:
                self._request.touch()
            self._lock.acquire(timeout=ANSWER_SECONDS if by_asking else GLANCE_SECONDS)
        except Timeout:
            silence = ", which does not answer" if by_asking else ""
            raise InUseError(f"{self._path} is open in another gptui{silence}") from None
        finally:
            if by_asking or self._lock.is_locked:
                with suppress(OSError):
                    self._request.unlink()

    def release(self) -> None:
        self._lock.release()

    @property
    def is_asked_for(self) -> bool:
        return self._request.exists()

    @property
    def is_held_elsewhere(self) -> bool:
        try:
            with self._lock.acquire(blocking=False):
                return False
        except OSError as error:
            return isinstance(error, Timeout)
