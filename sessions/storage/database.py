"""Opens, checks, locks and copies the SQLite file that holds a session."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

from gpengine.errors import InputError
from sessions.storage import SUFFIX
from sessions.storage.checksums import register_functions
from sessions.storage.lock import NO_LOCKS, WriterLock
from sessions.storage.migrations import APPLICATION_ID, FORMAT_VERSION, migrate

# A run's details fill over a third of the default page, which would leave much of each empty.
PAGE_BYTES = 16384
BUSY_SECONDS = 30
TEMPORARY_FILE = ""  # To SQLite, which deletes it when it is closed.


class SessionError(InputError):
    """A session file cannot be opened or written."""


class ReadOnlyError(SessionError):
    """The file or its folder cannot be written."""


class BusyError(SessionError):
    """Another program has held SQLite's own lock for too long."""


class DamagedError(SessionError):
    """The file is corrupt or cut short."""


class Database:
    """One connection, which threads share. It writes only while it holds the file's lock.

    A file of an older format is read through a migrated copy, which replaces it at the first write.
    """

    def __init__(
        self,
        path: Path | None,
        *,
        write: bool,
        lock: WriterLock | None = None,
        version: int = FORMAT_VERSION,
    ) -> None:
        """`version` is the format to give a file that is new."""
        self.path, self.is_writer = path, False
        self.lock = lock or (WriterLock(path) if path else None)
        self._mutex, self._is_checked = RLock(), False
        self._migrated: sqlite3.Connection | None = None
        with ExitStack() as on_failure, self._as_session_errors():
            if path:
                _check_path(path, write)
            if path and write and path.suffix != SUFFIX and path.exists():
                Database(path, write=False).close()  # Leave no lock beside some other file.
            on_failure.callback(self.release)
            if write:
                self.claim()
                if path and not path.exists():
                    on_failure.callback(path.unlink, missing_ok=True)
                    path.touch()  # SQLite would give it mode 0644, whatever the umask allows.
            self._connection = on_failure.enter_context(closing(_connect(_uri(path, write))))
            if write and self._is_blank():
                self._connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                migrate(self._connection, 0, version)
            self.version = self._check_format()
            self._identity, self._data_version_seen = self._file_identity(), self._data_version()
            on_failure.pop_all()

    def close(self) -> None:
        with self._mutex:
            self._forget_migrated()
            self._connection.close()
            self.release()

    def claim(self, by_asking: bool = False) -> None:
        """Take the writer's lock. With `by_asking`, ask its holder to let go, and wait."""
        if self.path and self.path.exists() and not _can_write(self.path):
            raise ReadOnlyError(f"{self.path} is read-only, or its folder is")
        if self.lock:
            with self._as_session_errors():
                self.lock.acquire(by_asking)
        self.is_writer = True

    def release(self) -> None:
        """Give up the writer's lock, and go on as a reader."""
        with self._mutex:
            if self.is_writer and self.lock:
                self.lock.release()
            self.is_writer = False

    def take_note_of_changes(self) -> bool:
        """Return whether another process has written since this was last called."""
        with self._mutex, self._as_session_errors():
            before, self._data_version_seen = self._data_version_seen, self._data_version()
            if before != self._data_version_seen:
                self._read_version()
            return before != self._data_version_seen

    def require_in_place(self) -> None:
        """Refuse if the file has been moved, deleted or replaced since it was opened."""
        if self._file_identity() != self._identity:
            raise SessionError(f"{self.path} {_CAUSES['SQLITE_READONLY_DBMOVED']}")

    def require_writable(self) -> None:
        """Refuse unless this is the writer, and the file is in place and undamaged."""
        if not self.is_writer:
            raise SessionError(f"{self.path} was opened for reading only")
        self.require_in_place()
        if not self._is_checked:  # Writing to a damaged file could make it worse.
            self.require_sound()

    def require_sound(self) -> None:
        """Refuse if SQLite's quick check finds damage."""
        with self.transaction(as_stored=True) as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()
        self._is_checked = True

    def has_sound_structure(self) -> bool:
        """Run SQLite's full check of pages and indexes, and compare the tables with the schema."""
        with suppress(DamagedError), self.transaction(as_stored=True) as connection:
            with closing(Database(None, write=True, version=self.version)) as new:
                if _columns(connection) != _columns(new._connection):
                    return False
            return connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        return False

    def overwrite_with(self, source: Database) -> None:
        """Replace every page in one transaction. The file keeps its owner and its permissions."""
        with self._mutex, self._as_session_errors():
            self.require_in_place()
            source._connection.backup(self._connection)
            self._read_version()

    @contextmanager
    def transaction(
        self, *, write: bool = False, as_stored: bool = False
    ) -> Iterator[sqlite3.Connection]:
        """Yield the connection inside a transaction, or inside the one that is already open.

        The tables are those of the latest format, unless they are wanted `as_stored`.
        """
        with self._mutex, self._as_session_errors(), ExitStack() as on_exit:
            if write:
                self.require_writable()
            if write and not as_stored and self.version < FORMAT_VERSION:
                self._require_unchanged()
                self._in_latest_format().backup(self._connection)  # This is one transaction.
                self._read_version()
            connection = self._connection if as_stored else self._in_latest_format()
            if not connection.in_transaction:  # Otherwise it is part of an outer one.
                on_exit.enter_context(connection)
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if write:
                self._require_unchanged()
            yield connection

    def copy_to(self, path: Path) -> Database:
        """Write a copy to a new file, and return it open for writing."""
        if path.exists():
            raise SessionError(f"{path} already exists")
        # A session whose file was deleted can be saved under its own name, whose lock it holds.
        is_own_name = self.path is not None and path.resolve() == self.path.resolve()
        copy = Database(path, write=True, lock=self.lock if is_own_name else None)
        try:
            with self._mutex, copy._as_session_errors():
                self._connection.backup(copy._connection)
        except SessionError:
            copy.close()
            path.unlink()
            raise
        copy.take_note_of_changes()
        copy._read_version()
        return copy

    def _data_version(self) -> int:
        return self._connection.execute("PRAGMA data_version").fetchone()[0]

    def _file_identity(self) -> tuple[int, int] | None:
        with suppress(OSError):
            if self.path:
                status = self.path.stat()
                return status.st_dev, status.st_ino
        return None

    def _is_blank(self) -> bool:
        """A crash during its creation leaves a file blank too, once reading has rolled it back."""
        [pages] = self._connection.execute("PRAGMA page_count").fetchone()
        return not pages and not (self.path and self.path.stat().st_size)

    def _check_format(self) -> int:
        """Return the file's format. The transaction keeps any writer from changing its size."""
        with self.transaction(as_stored=True) as connection:
            application, version, page = connection.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version, pragma_page_size"
            ).fetchone()
            size = self.path.stat().st_size if self.path else 0
        if application != APPLICATION_ID:
            raise SessionError(f"{self.path} is not a gptui session")
        if version > FORMAT_VERSION:
            raise SessionError(f"{self.path} was saved by a newer gptui (format {version})")
        # SQLite notices missing pages, but not a last page that is cut short.
        if size % page or version < 1:
            raise self._damaged()
        return version

    def _read_version(self) -> None:
        self._forget_migrated()
        self.version = self._check_format()

    def _in_latest_format(self) -> sqlite3.Connection:
        if self.version == FORMAT_VERSION:
            return self._connection
        if self._migrated is None:
            with ExitStack() as on_failure:
                copy = on_failure.enter_context(closing(_connect(TEMPORARY_FILE)))
                self._connection.backup(copy)
                migrate(copy, copy.execute("PRAGMA user_version").fetchone()[0])
                on_failure.pop_all()
            self._migrated = copy
        return self._migrated

    def _forget_migrated(self) -> None:
        if self._migrated:
            self._migrated.close()
        self._migrated = None

    def _require_unchanged(self) -> None:
        """The lock can be got round, by deleting its file or through a hard link."""
        if self._data_version() != self._data_version_seen:
            raise SessionError(f"{self.path} cannot be saved: another program has changed it")

    def _damaged(self) -> DamagedError:
        return DamagedError(f"{self.path} is damaged or cut short")

    @contextmanager
    def _as_session_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_BUSY":
                raise BusyError(f"{self.path} is being held by another program") from error
            if name.startswith(_SIGNS_OF_DAMAGE):
                raise self._damaged() from error
            cause = _CAUSES.get(name, f"cannot be used: {error}")
            raise SessionError(f"{self.path} {cause}") from error
        except UnicodeDecodeError as error:  # SQLite's message quotes a damaged schema.
            raise self._damaged() from error
        except OSError as error:
            raise SessionError(f"{self.path} cannot be used: {error.strerror}") from error


# Our statements are fixed, so one that does not fit the tables means that they have changed.
_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_MISMATCH", "SQLITE_TOOBIG")
_CAUSES = {
    "SQLITE_NOTADB": "is not a gptui session",
    "SQLITE_IOERR_LOCK": NO_LOCKS,
    "SQLITE_IOERR_RDLOCK": NO_LOCKS,
    "SQLITE_CANTOPEN": "cannot be opened: check its permissions and its folder's",
    "SQLITE_FULL": "cannot be saved: the disk is full",
    "SQLITE_IOERR_WRITE": "cannot be saved: a write failed; the disk or your quota may be full",
    "SQLITE_READONLY": "cannot be saved: it is read-only",
    "SQLITE_READONLY_DIRECTORY": "cannot be saved: its folder is read-only",
    "SQLITE_READONLY_DBMOVED": "cannot be saved: it has been moved or deleted",
}


def is_session(path: Path) -> bool:
    """Whether the file opens as a session or, failing that, has a session's suffix."""
    try:
        Database(path, write=False).close()
    except SessionError:
        return path.suffix == SUFFIX
    return True


def _check_path(path: Path, write: bool) -> None:
    if path.is_dir():
        raise SessionError(f"{path} is a folder, not a gptui session")
    if not (path.parent if write else path).exists():
        raise SessionError(f"{path.parent if write else path} does not exist")


def _uri(path: Path | None, write: bool) -> str:
    # A reader asks for write access too, to roll back what a killed writer left half done.
    return f"{path.resolve().as_uri()}?mode={'rwc' if write else 'rw'}" if path else ":memory:"


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = _text_or_bytes
    register_functions(connection)
    return connection


def _text_or_bytes(stored: bytes) -> str | bytes:
    """Leave damaged text as bytes, so that it spoils one value and not the whole query."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


def _columns(connection: sqlite3.Connection) -> list[object]:
    return connection.execute(
        "SELECT tables.name, columns.* FROM sqlite_schema AS tables,"
        " pragma_table_info(tables.name) AS columns WHERE tables.name NOT LIKE 'sqlite%'"
        " ORDER BY 1, 2"
    ).fetchall()


def _can_write(path: Path) -> bool:
    """SQLite puts its journal beside the file."""
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
