import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


async def in_background[Result](compute: Callable[[], Result]) -> Result:
    """Like `asyncio.to_thread`, but quitting does not wait for a result that nobody wants."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(compute())
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, name="gptui analysis", daemon=True).start()
    return await asyncio.wrap_future(future)
