import asyncio
from concurrent.futures import ThreadPoolExecutor


def run_async(coroutine):
    """Like asyncio.run(), which fails in the tests' own thread once Playwright has started its event loop there."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
