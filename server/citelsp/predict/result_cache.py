"""Readings kept on disk between runs. It holds hashes of sentences, never their text, and may fail without harm."""

import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from citelsp.predict.results import Place, Reading

MOST_ROWS = 200_000  # about 70 MB
_FILE_NAME = "readings-1.sqlite"  # the number is the format's version
_LOCK_WAIT_SECONDS = 0.5
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


class ResultCache:
    def __init__(self, folder: Path, model_identity: str, most_rows: int = MOST_ROWS) -> None:
        self._path = folder / _FILE_NAME
        self._model_key = hashlib.blake2b(model_identity.encode(errors="replace")).digest()
        self._most_rows = most_rows
        self._connection: sqlite3.Connection | None = None

    def get(self, texts: Sequence[str]) -> dict[str, Reading]:
        found = {}
        with self._failing_quietly():
            database = self._database()
            for text in texts:
                row = database.execute(
                    "SELECT fields, summary FROM readings WHERE key = ?", [self._key(text)]
                ).fetchone()
                if row:
                    word, confidence, cite, places = json.loads(row[0])
                    found[text] = Reading(word, confidence, cite, tuple(Place(*place) for place in places), row[1])
        return found

    def put(self, readings: Mapping[str, Reading]) -> None:
        rows = [(self._key(text), json.dumps(reading[:4]), reading.summary) for text, reading in readings.items()]
        with self._failing_quietly(), self._database() as database:
            database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)
            oldest_go = "DELETE FROM readings WHERE rowid <= (SELECT max(rowid) FROM readings) - ?"
            database.execute(oldest_go, [self._most_rows])

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(errors="replace"), digest_size=16, key=self._model_key).digest()

    def _database(self) -> sqlite3.Connection:
        if not self._connection:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False)
            # Waiting for the disk is not worth it: a file spoilt by a power cut is made again.
            self._connection.execute("PRAGMA synchronous = OFF")
            self._connection.execute("CREATE TABLE IF NOT EXISTS readings (key BLOB UNIQUE, fields TEXT, summary BLOB)")
        return self._connection

    @contextlib.contextmanager
    def _failing_quietly(self) -> Iterator[None]:
        """A full, locked or read-only cache only costs time. A damaged one is removed, to be rebuilt."""
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, TypeError) as error:
            if self._connection:
                self._connection.close()
            self._connection = None
            if isinstance(error, ValueError | TypeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                with contextlib.suppress(OSError):
                    self._path.unlink()
