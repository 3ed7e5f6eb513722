"""The embedded queue: kombu's SQLite transport, made quick and kept small."""

import sqlite3
from contextlib import closing
from queue import Empty
from typing import Any

from django.conf import settings
from filelock import FileLock
from kombu.transport import sqlalchemy
from sqlalchemy import Engine, create_engine
from sqlalchemy.pool import QueuePool

_WAITING = """
    SELECT 1 FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id
    WHERE visible = 1 AND name = ? LIMIT 1
"""


def _connect() -> sqlite3.Connection:
    path = settings.ORACY_HOME / "queue.sqlite3"
    connection = sqlite3.connect(path, timeout=5, check_same_thread=False)
    # A message lost in a power cut costs nothing, since the sweep finds its work.
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
    return connection


class Channel(sqlalchemy.Channel):
    _peek: sqlite3.Connection | None = None

    def _engine_from_config(self) -> Engine:
        return create_engine("sqlite://", creator=_connect, poolclass=QueuePool, max_overflow=-1)

    def _open(self) -> Any:
        # Kombu looks for its tables and then makes them, which fails when two processes race.
        with _creation_lock():
            return super()._open()

    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        with _creation_lock():
            super()._new_queue(queue, **kwargs)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Kombu's own poll takes the write lock and a millisecond. This look takes microseconds,
        # so the worker can afford it two hundred times a second.
        self._peek = self._peek or _connect()
        if not self._peek.execute(_WAITING, [queue]).fetchall():
            raise Empty
        return super()._get(queue)

    def close(self) -> None:
        super().close()
        if self._peek:
            self._peek.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.005
    connection_errors = (*sqlalchemy.Transport.connection_errors, sqlite3.OperationalError)  # type: ignore[assignment]


def _creation_lock() -> FileLock:
    return FileLock(settings.ORACY_HOME / "queue.lock", is_singleton=True)


def prune() -> None:
    """Delete delivered messages, which kombu keeps for ever."""
    with closing(_connect()) as connection, connection:
        connection.execute("DELETE FROM kombu_message WHERE visible = 0")
