"""The SQLite file under a session: opening it, checking it, locking it and copying it."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from threading import RLock

from filelock import BaseFileLock, FileLock, Timeout

from gpengine.errors import InputError

SUFFIX = ".gpsession"
APPLICATION_ID = int.from_bytes(b"GPTU")
FORMAT_VERSION = 1
# A run's details fill over a third of the default page, which would leave much of each empty.
PAGE_BYTES = 16384
BUSY_SECONDS = 30


class SessionError(InputError):
    """A session file cannot be opened or written."""


class Database:
    """One connection, which threads share. A writer holds the file's lock until it closes."""

    def __init__(self, path: Path | None, *, write: bool, lock: BaseFileLock | None = None) -> None:
        self.path = path
        self._writable = write
        self._mutex = RLock()
        self._lock = lock
        with ExitStack() as resources, self._plain_errors():
            if path:
                _check_place(path, write)
            if path and write:
                if path.suffix != SUFFIX and path.exists():
                    Database(path, write=False).close()  # Leave no lock beside some other file.
                self._lock = lock or _lock_for(path)
                resources.enter_context(_holding(self._lock, path))
            self._connection = resources.enter_context(closing(_connect(path, write)))
            if write and self._is_blank():
                self._create_tables()
            self._check_format()
            self._connection.execute(f"PRAGMA query_only = {not write}")
            self._resources = resources.pop_all()

    def close(self) -> None:
        with self._mutex:
            self._resources.close()

    def require_writable(self) -> None:
        if not self._writable:
            raise SessionError(f"{self.path} was opened for reading only")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        if write:
            self.require_writable()
        with self._mutex, self._plain_errors(), ExitStack() as ending:
            if not self._connection.in_transaction:  # Otherwise it is part of an outer one.
                ending.enter_context(self._connection)
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self._connection

    def copy_to(self, path: Path) -> "Database":
        """Write a copy to a new file, and return it open for writing."""
        if path.exists():
            raise SessionError(f"{path} already exists")
        # A session whose file was deleted can be saved under its own name, whose lock it holds.
        is_own_name = self.path is not None and path.resolve() == self.path.resolve()
        copy = Database(path, write=True, lock=self._lock if is_own_name else None)
        try:
            with self._mutex, copy._plain_errors():
                self._connection.backup(copy._connection)
        except SessionError:
            copy.close()
            path.unlink()
            raise
        return copy

    def _is_blank(self) -> bool:
        """A crash during its creation leaves a file blank too, once reading has rolled it back."""
        [pages] = self._connection.execute("PRAGMA page_count").fetchone()
        return not pages and not (self.path and self.path.stat().st_size)

    def _check_format(self) -> None:
        application, version = self._connection.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != APPLICATION_ID:
            raise SessionError(f"{self.path} is not a gptui session")
        if version > FORMAT_VERSION:
            raise SessionError(f"{self.path} was saved by a newer gptui (format {version})")

    def _create_tables(self) -> None:
        schema = files("sessions").joinpath("schema.sql").read_text(encoding="utf-8")
        self._connection.executescript(
            f"""PRAGMA page_size = {PAGE_BYTES};
            BEGIN IMMEDIATE;
            PRAGMA application_id = {APPLICATION_ID};
            PRAGMA user_version = {FORMAT_VERSION};
            {schema}
            COMMIT;"""
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorname", ""), f"cannot be used: {error}")
            raise SessionError(f"{self.path} {cause}") from error
        except OSError as error:
            raise SessionError(f"{self.path} cannot be used: {error.strerror}") from error


_CAUSES = {
    "SQLITE_NOTADB": "is not a gptui session",
    "SQLITE_CORRUPT": "is damaged or cut short",
    "SQLITE_CANTOPEN": "cannot be opened: check its permissions and its folder's",
    "SQLITE_FULL": "cannot be saved: the disk is full",
    "SQLITE_READONLY": "cannot be saved: it is read-only",
    "SQLITE_READONLY_DIRECTORY": "cannot be saved: its folder is read-only",
    "SQLITE_READONLY_DBMOVED": "cannot be saved: it has been moved or deleted",
}


def is_session(path: Path) -> bool:
    try:
        Database(path, write=False).close()
    except SessionError:
        return path.suffix == SUFFIX
    return True


def _check_place(path: Path, write: bool) -> None:
    if path.is_dir():
        raise SessionError(f"{path} is a folder, not a gptui session")
    if not (path.parent if write else path).exists():
        raise SessionError(f"{path.parent if write else path} does not exist")


def _connect(path: Path | None, write: bool) -> sqlite3.Connection:
    # A reader asks for write access too, to roll back what a killed writer left half done.
    uri = f"{path.resolve().as_uri()}?mode={'rwc' if write else 'rw'}" if path else ":memory:"
    return sqlite3.connect(
        uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def _lock_for(path: Path) -> BaseFileLock:
    target = path.resolve()
    return FileLock(target.with_name(f".{target.name}.lock"), blocking=False, thread_local=False)


@contextmanager
def _holding(lock: BaseFileLock, path: Path) -> Iterator[None]:
    try:
        lock.acquire()
    except Timeout:
        raise SessionError(f"{path} is open in another gptui") from None
    try:
        yield
    finally:
        lock.release()
