"""Opening a workspace: briefly, under a lock, and only if it is one.

Across processes a DuckDB reader blocks a writer and the reverse, so every visit waits its turn at a lock
file beside the workspace and closes the database again. Nothing trains while the lock is held.
"""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import filelock
import platformdirs

from modeling.errors import DISK_FULL, CourtspaceError, Unavailable, disk_errors, refuse_if_full
from modeling.store import schema

if TYPE_CHECKING:
    import pandas as pd

Connection = duckdb.DuckDBPyConnection
LOCK_SECONDS = 120
# With these and no external access, SQL in a workspace or typed at one can touch no other file and load no code.
CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
# These make a reader give its memory back after each query.
LEAN: dict[str, Any] = {
    "allocator_background_threads": True,
    "allocator_flush_threshold": "1MB",
    "allocator_bulk_deallocation_flush_threshold": "1MB",
}
READ_ONLY_STATEMENTS = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
COMPACT_BLOCK_BYTES = 64 * 1024
PUBLISHED = "published.duckdb"  # beside the app, in a folder that `courtspace publish` wrote
ROOT = Path(__file__).parents[2]


class Workspace:
    """One league's games and the runs trained on them, in one DuckDB file.

    The object is only a path, and holds nothing open. The file is created by the first `write`.

    Args:
        path: The file. By default it is the one that ``COURTSPACE_DB`` names, or else a published app's own, or else
            ``courtspace.duckdb`` in the checkout's ``data`` folder or the user's data folder.

    Example:
        >>> Workspace("nba.duckdb").query("SELECT season, count(*) FROM games GROUP BY ALL")  # doctest: +SKIP
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("COURTSPACE_DB") or _default_path()).expanduser().resolve()

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Workspace) and self.path == other.path

    def __hash__(self) -> int:
        return hash(self.path)

    @property
    def demo(self) -> "Workspace":
        """The demo league that stands in for this workspace until it has games."""
        return Workspace(self.path.with_suffix(".demo.duckdb"))

    def or_demo(self) -> "Workspace":
        """Give this workspace if it has games, and otherwise its demo league."""
        return self if self.league() else self.demo

    @property
    def jobs_folder(self) -> Path:
        """The folder for work under way. Nothing finished is kept only there."""
        return Path(f"{self.path}.jobs")

    @property
    def writable(self) -> bool:
        """Whether the file can be changed, or created if it does not exist."""
        nearest_folder = next(folder for folder in self.path.parents if folder.exists())
        return os.access(nearest_folder, os.W_OK) and (not self.path.exists() or os.access(self.path, os.W_OK))

    def require_writable(self) -> None:
        if not self.writable:
            raise CourtspaceError(f"{self.path.name} is on a read-only disk, so nothing can be stored in it.")

    def league(self) -> str | None:
        """Give ``nba``, ``wnba``, ``other`` or ``simulated``, or None while there are no games."""
        return self.rows("SELECT league FROM workspace")[0][0] if self.path.exists() else None

    def stamp(self) -> tuple[int, ...]:
        """Give a value that changes whenever the workspace does, so that reads can be cached by it."""
        marks: list[int] = []
        for file in (self.path, Path(f"{self.path}.wal")):  # after a crash, the last commit is only in the log
            with suppress(FileNotFoundError):
                status = file.stat()
                marks += status.st_ino, status.st_mtime_ns, status.st_size
        return tuple(marks)

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """Run our own SQL and give plain tuples, which spares a quick command the import of pandas."""
        with self.read() as db:
            return db.execute(sql, parameters).fetchall()

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> "pd.DataFrame":
        """Run one read-only statement, which may be a user's, and give its result."""
        with self.read() as db:
            try:
                statements = db.extract_statements(sql)
                if len(statements) != 1 or statements[0].type not in READ_ONLY_STATEMENTS:
                    raise CourtspaceError("Give one query that only reads, such as SELECT * FROM games.")
                return db.execute(sql, parameters).df()
            except duckdb.Error as error:
                raise CourtspaceError(str(error)) from None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Open the workspace for reading, after bringing a file of an older format up to date."""
        if not self.path.exists():
            raise CourtspaceError(
                f"There is no workspace at {self.path}. Make one with `courtspace import` or `courtspace demo`."
            )
        with self._locked():
            with self._reader() as db:
                version = self._version(db)
                if version == len(schema.MIGRATIONS):
                    yield db
                    return
            with self._transaction() as db:
                schema.migrate(db, version)
            with self._reader() as db:
                yield db

    @contextmanager
    def write(self, keep: bool = True, compact: bool = False) -> Iterator[Connection]:
        """Open one transaction, of which all is stored or none.

        Args:
            keep: If false, the transaction is a rehearsal and is rolled back.
            compact: Whether a file that has to be created gets small blocks, which waste less room.
        """
        if not keep and not self.path.exists():
            with duckdb.connect(config=CONFIG) as db:
                schema.migrate(db, 0)
                yield db
            return
        self.require_writable()
        with disk_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._locked():
            if not self.path.exists():
                self._create(compact)
            with self._reader() as db:
                version = self._version(db)
            with self._transaction(keep) as db:
                if version < len(schema.MIGRATIONS):
                    schema.migrate(db, version)
                yield db

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Wait for the lock file, and hold it."""
        with ExitStack() as held:
            if self.writable:  # on a read-only disk there is no writer to wait for
                try:
                    with disk_errors(filelock.Timeout):
                        held.enter_context(filelock.FileLock(f"{self.path}.lock", LOCK_SECONDS, poll_interval=0.005))
                except filelock.Timeout:
                    raise Unavailable(f"{self.path.name} has been busy for {LOCK_SECONDS} s.") from None
            yield

    @contextmanager
    def _transaction(self, keep: bool = True, path: Path | None = None) -> Iterator[Connection]:
        with self._writer(path or self.path) as db:
            try:
                db.begin()
                yield db
                if keep:
                    db.commit()
                else:
                    db.rollback()
            except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
                refuse_if_full(error)
                raise CourtspaceError(f"Could not write to {self.path.name}; it is unchanged. {error}") from None

    @contextmanager
    def _reader(self) -> Iterator[Connection]:
        """Attach the file, read-only, to this process's engine for it."""
        engine, one_at_a_time = _engine(self.path)
        with one_at_a_time, engine.cursor() as db:
            with self._explaining_failure_to_open():
                db.execute(f"ATTACH {literal(str(self.path))} AS league (READ_ONLY, TYPE duckdb)")
            try:
                yield db.execute("USE league")
            finally:
                db.execute("USE memory; DETACH league")

    def _writer(self, path: Path) -> Connection:
        with self._explaining_failure_to_open():
            return duckdb.connect(path, config=CONFIG | {"enable_external_access": False})

    @contextmanager
    def _explaining_failure_to_open(self) -> Iterator[None]:
        """Turn DuckDB's errors on opening a file into ones that a user can act on."""
        try:
            yield
        except duckdb.Error as error:
            words = str(error).lower().split()
            if "lock" in words or "conflict:" in words or isinstance(error, duckdb.ConnectionException):
                raise Unavailable(
                    f"Another program has {self.path.name} open, perhaps a DuckDB shell or a notebook. Close it."
                ) from None
            refuse_if_full(error)
            raise CourtspaceError(f"Cannot open {self.path} as a Courtspace workspace. {error}") from None

    def _create(self, compact: bool) -> None:
        """Build the file under another name, so that a half-made workspace is never seen."""
        draft = self.path.with_name(f"{self.path.name}.new.duckdb")
        for leftover in (draft, Path(f"{draft}.wal"), Path(f"{self.path}.wal")):
            leftover.unlink(missing_ok=True)
        if compact:
            with self._explaining_failure_to_open():
                duckdb.connect(draft, config={"default_block_size": COMPACT_BLOCK_BYTES}).close()
        with self._transaction(path=draft) as db:
            schema.migrate(db, 0)
        if Path(f"{draft}.wal").exists():  # there was room for the log, and none for the file
            raise Unavailable(DISK_FULL)
        draft.replace(self.path)

    def _version(self, db: Connection) -> int:
        """Read the file's format, and refuse a file that is no workspace or is too new."""
        try:
            ((version,),) = db.execute("SELECT format_version FROM workspace").fetchall()
        except (duckdb.Error, ValueError):
            raise CourtspaceError(f"{self.path} is not a Courtspace workspace.") from None
        if version > len(schema.MIGRATIONS):
            raise CourtspaceError(
                f"{self.path.name} was stored by a newer Courtspace (format {version}). Upgrade to open it."
            )
        return int(version)


@lru_cache(maxsize=4)
def _engine(path: Path) -> tuple[Connection, threading.Lock]:
    """Make an empty database that may attach this one file and no other, and a lock for its users.

    Attaching a file takes a tenth of the time of opening it.
    """
    engine = duckdb.connect(config=CONFIG | LEAN | {"temp_directory": ""})
    allowed = ", ".join(literal(f"{path}{suffix}") for suffix in ("", ".wal", ".wal.checkpoint", ".wal.recovery"))
    engine.execute(
        f"SET allowed_paths = [{allowed}]; SET enable_external_access = false; SET lock_configuration = true"
    )
    return engine, threading.Lock()


def literal(text: str) -> str:
    """Quote text for SQL. Binding it would make DuckDB import pandas, which doubles the time of a cached command."""
    return "'" + text.replace("'", "''") + "'"


def _default_path() -> Path:
    if (ROOT / PUBLISHED).exists():
        return ROOT / PUBLISHED
    folder = ROOT / "data"
    in_checkout = (ROOT / "streamlit_app.py").exists() and (os.access(ROOT, os.W_OK) or any(folder.glob("*.duckdb")))
    return (folder if in_checkout else platformdirs.user_data_path("courtspace")) / "courtspace.duckdb"
