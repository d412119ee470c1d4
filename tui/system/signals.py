import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Lock, Thread

LEAVING_SECONDS, LATEST_SECONDS = 0.6, 1.9
STANDARD_ERROR = 2  # Textual replaces `sys.stderr`.
NOT_YET = Lock()  # Held by work that must not be cut short, however long it takes.


@contextmanager
def on_stop_signals(stop: Callable[[int], None], last_words: Callable[[], str]) -> Iterator[None]:
    """Call `stop` on interrupt, termination or hang-up, unless `nohup` has turned it off.

    It runs on a thread, and the process then ends whatever happens, because the main thread may be
    stuck writing to a link that has stalled. If it has to be ended by force, `last_words` gives
    the text for standard error.
    """

    def leave(number: int, seconds: float) -> None:
        time.sleep(seconds)
        with NOT_YET:
            try:
                _write_without_waiting(last_words())
            finally:
                os._exit(exit_status(number))

    def stop_and_leave(number: int) -> None:
        try:
            stop(number)
        finally:
            leave(number, LEAVING_SECONDS)

    def handle(number: int, _: object) -> None:
        Thread(target=leave, args=[number, LATEST_SECONDS], name="gptui end", daemon=True).start()
        Thread(target=stop_and_leave, args=[number], name="gptui stop", daemon=True).start()

    with ExitStack() as restorations:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                restorations.callback(signal.signal, number, signal.signal(number, handle))
        yield


def _write_without_waiting(text: str) -> None:
    with suppress(OSError):
        was_blocking = os.get_blocking(STANDARD_ERROR)
        os.set_blocking(STANDARD_ERROR, False)
        try:
            os.write(STANDARD_ERROR, os.fsencode(text))
        finally:
            os.set_blocking(STANDARD_ERROR, was_blocking)  # The shell shares this setting.


def exit_status(signal_number: int) -> int:
    return 128 + signal_number
