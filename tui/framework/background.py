"""Runs a slow computation on a thread, so that the screen stays responsive."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


async def in_background[Result](compute: Callable[[], Result]) -> Result:
    """Run `compute` on a daemon thread, and return its result.

    Unlike with `asyncio.to_thread`, quitting does not wait for a result that nobody wants.
    """
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(compute())
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, name="gptui analysis", daemon=True).start()
    return await asyncio.wrap_future(future)
