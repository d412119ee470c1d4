"""The real command, on a pseudo-terminal."""

import os
import pty
import subprocess
import sys
import termios
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

PATIENCE_SECONDS = 300  # Enough to compile the engine on a busy machine.


class Terminal:
    def __init__(self, process, keyboard):
        self.process, self.keyboard, self.output = process, keyboard, bytearray()
        self.grown = threading.Condition()
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        with suppress(OSError):
            while chunk := os.read(self.keyboard, 65536):
                with self.grown:
                    self.output += chunk
                    self.grown.notify_all()

    def shows(self, text, since=0):
        with self.grown:
            has_come = self.grown.wait_for(
                lambda: self.output.find(text.encode(), since) >= 0, PATIENCE_SECONDS
            )
        assert has_come, text

    def press(self, keys):
        os.write(self.keyboard, keys.encode())

    @contextmanager
    def stalled(self):
        """Take no more output, like a link that has stalled."""
        with Path(f"/proc/{self.process.pid}/fd/1").open("w") as device:
            termios.tcflow(device, termios.TCOOFF)
            yield


@contextmanager
def launched(*arguments, size=(80, 24), program=(sys.executable, "-m", "tui"), **options):
    keyboard, device = pty.openpty()
    termios.tcsetwinsize(device, size[::-1])
    command = [*program, *arguments]
    with subprocess.Popen(
        command, stdin=device, stdout=device, stderr=device, **options
    ) as process:
        os.close(device)
        try:
            yield Terminal(process, keyboard)
        finally:
            process.kill()
    os.close(keyboard)
