import signal
from collections.abc import Callable


def on_stop_signals(handler: Callable[[int], None]) -> None:
    """Call the handler on interrupt, termination or hang-up, unless `nohup` has turned it off."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: handler(received))


def exit_status(signal_number: int) -> int:
    return 128 + signal_number
