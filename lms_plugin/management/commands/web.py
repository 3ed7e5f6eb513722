import gc
from typing import Any

import uvicorn
from django.core.management.base import BaseCommand, CommandParser

from speaking import memory
from speaking.wake import SWEEP, wake


class Command(BaseCommand):
    help = "Serve the pages. Put a proxy that speaks HTTPS in front."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        memory.share_between_threads()
        # The first message loads the queue's client, which no student should wait for.
        wake(SWEEP)
        # Otherwise a page that builds many objects pays for a walk over all that was imported.
        gc.freeze()
        uvicorn.run(
            "lms_plugin.asgi:application",
            host=host,
            port=port,
            lifespan="off",
            ws="none",
            log_config=None,
            # Query strings carry login hints and tickets.
            access_log=False,
            server_header=False,
            # Otherwise a request inherits the last one's context on a kept-alive connection, and
            # asgiref hands its work to a thread that has ended.
            reset_contextvars=True,
            # Long polls would hold up a stop, and the page asks again anyway.
            timeout_graceful_shutdown=3,
        )
