"""Django's few threads, borrowed by the event loop for one short step."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from django.db import close_old_connections

T = TypeVar("T")


async def in_a_thread(threads: Executor, step: Callable[[], T]) -> T:
    """Run a step as a request runs: in turn, and giving back its connection after."""

    def run() -> T:
        close_old_connections()
        try:
            return step()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(threads, run)
