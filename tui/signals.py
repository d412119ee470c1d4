import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def on_stop_signals(handler: Callable[[int], None]) -> Iterator[None]:
    """Call the handler on interrupt, termination or hang-up, unless `nohup` has turned it off."""
    with ExitStack() as restorations:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                previous = signal.signal(number, lambda received, _: handler(received))
                restorations.callback(signal.signal, number, previous)
        yield


def exit_status(signal_number: int) -> int:
    return 128 + signal_number
