"""Handles SIGINT, SIGTERM and SIGHUP, so that the process saves its work and then exits."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from threading import Lock, Thread

GRACE_SECONDS = 0.6  # The time allowed for a normal exit once `stop` has returned.
DEADLINE_SECONDS = 1.9  # The time from the signal to a forced exit, even if `stop` is stuck.
STANDARD_ERROR = 2  # Textual replaces `sys.stderr`.
EXIT_LOCK = Lock()  # Work that must not be cut short holds this, to delay a forced exit.


@contextmanager
def on_stop_signals(stop: Callable[[int], None], exit_message: Callable[[], str]) -> Iterator[None]:
    """Call `stop` on interrupt, termination or hang-up, unless `nohup` has turned it off.

    It runs on a thread, and the process then ends whatever happens, because the main thread may be
    stuck writing to a link that has stalled. If it has to be ended by force, `exit_message` gives
    the text for standard error.
    """

    def force_exit(number: int, delay: float) -> None:
        time.sleep(delay)
        with EXIT_LOCK:
            try:
                _write_without_waiting(exit_message())
            finally:
                os._exit(exit_status(number))

    def stop_and_exit(number: int) -> None:
        try:
            stop(number)
        finally:
            force_exit(number, GRACE_SECONDS)

    def handle(number: int, _: object) -> None:
        deadline = partial(force_exit, number, DEADLINE_SECONDS)
        Thread(target=deadline, name="gptui end", daemon=True).start()
        Thread(target=stop_and_exit, args=[number], name="gptui stop", daemon=True).start()

    with ExitStack() as cleanup:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                previous_handler = signal.signal(number, handle)
                cleanup.callback(signal.signal, number, previous_handler)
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
    """The shell's conventional exit status for a process that a signal ended."""
    return 128 + signal_number
