"""Driving the app by keys, and reading what is on its screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key

from sessions.running.places import Threads
from tui.app import GptuiApp

PATIENCE_SECONDS = 120


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        """All at once, as a slow link delivers them."""
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(Key(_character_to_key(key) if character else key, character))
        arrived = asyncio.Event()
        self.app.call_later(arrived.set)
        async with asyncio.timeout(PATIENCE_SECONDS):  # An app that has crashed takes no keys.
            await arrived.wait()
            await self.app.waiting_keys.join()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def line_with(self, text):
        return next(line for line in self.screen.splitlines() if text in line)

    async def sees(self, *texts):
        """Wait for them all. A sentence may be wrapped over lines."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not all(text in " ".join(self.screen.split()) for text in texts):
            assert time.monotonic() < deadline, f"{texts} never came:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def fill(self, **fields):
        for key, text in fields.items():
            assert self.app.screen.query(f"#{key}"), f"no field {key}:\n{self.screen}"
            while self.app.focused.id != key:
                await self.press("down")
            await self.press("ctrl+e", "ctrl+u", *text)


@asynccontextmanager
async def using(session=None, size=(80, 24)):
    app = GptuiApp(session, Threads(1))  # However many cores there are, the runs can be watched.
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            yield User(pilot)
    finally:
        app.close_session_now()
