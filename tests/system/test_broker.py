import sqlite3
from contextlib import closing
from queue import Empty

import pytest
from kombu import Connection

from lms_plugin import broker


def test_pruning_keeps_only_undelivered_messages(settings):
    with Connection("embedded://", transport=broker.Transport) as connection:
        queue = connection.SimpleQueue("pruning", no_ack=True)
        for number in range(3):
            queue.put(number)
        assert queue.get(timeout=60).payload == 0

        broker.prune()

        with closing(sqlite3.connect(settings.ORACY_HOME / "queue.sqlite3")) as db:
            assert db.execute("SELECT count(*) FROM kombu_message").fetchone() == (2,)
        assert [queue.get(timeout=60).payload for _ in range(2)] == [1, 2]


def test_a_message_that_waits_for_the_trainer_does_not_make_the_worker_take_the_lock(settings):
    with Connection("embedded://", transport=broker.Transport) as connection:
        idle, night = (connection.SimpleQueue(name, no_ack=True) for name in ("idle", "night"))
        night.put("tick")

        with closing(sqlite3.connect(settings.ORACY_HOME / "queue.sqlite3")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            with pytest.raises(Empty):
                idle.get(block=False)

        assert night.get(timeout=60).payload == "tick"
        broker.prune()
