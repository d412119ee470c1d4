"""Driving the app by keys, and reading what is on its screen."""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual.events import Key
from textual.keys import _character_to_key

from sessions.backends.engine import ENGINE
from sessions.backends.threads import ThreadBackend
from tests.tui.terminal import PATIENCE_SECONDS
from tui.app import GptuiApp


class User:
    def __init__(self, pilot, expects_errors):
        self.pilot, self.app, self.expects_errors = pilot, pilot.app, expects_errors

    def send(self, *keys):
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(Key(_character_to_key(key) if character else key, character))

    async def press(self, *keys):
        """Send them all at once, as a slow link does, and wait until they have been acted on."""
        self.send(*keys)
        arrived = asyncio.Event()
        self.app.call_later(arrived.set)
        async with asyncio.timeout(PATIENCE_SECONDS):
            await arrived.wait()
            await self.app.waiting_keys.join()
        self.check_for_errors()

    def check_for_errors(self):
        """The app goes on after an error in a screen, but a test must not."""
        if self.app.errors and not self.expects_errors:
            raise self.app.errors[0]

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def line_with(self, text):
        return next(line for line in self.screen.splitlines() if text in line)

    async def until(self, condition, description="the condition"):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.check_for_errors()
            if ENGINE.is_compiling:  # With a cold cache on a busy machine, that takes minutes.
                deadline = time.monotonic() + PATIENCE_SECONDS
            assert time.monotonic() < deadline, f"{description} never came:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        """Wait for them all. A sentence may be wrapped over lines."""
        await self.until(lambda: all(it in " ".join(self.screen.split()) for it in texts), texts)

    async def sees_the_whole_page(self):
        """A page that is slow to work out is drawn in parts."""
        dashboard = self.app.session_screen.dashboard
        await dashboard.drawn()
        await self.until(lambda: not dashboard.page.is_partial, "the whole page")
        await self.pilot.pause()

    async def fill(self, **fields):
        for key, text in fields.items():
            shown = [field.id for field in self.app.screen.focus_chain]
            assert key in shown, f"no field {key}:\n{self.screen}"
            while self.app.focused.id != key:
                await self.press("down")
            await self.press("ctrl+e", "ctrl+u", *text)


@asynccontextmanager
async def using(session=None, size=(80, 24), expects_errors=False, key_patience=PATIENCE_SECONDS):
    """Run the app. However busy the machine is, each key waits for the work of the one before."""
    app = GptuiApp(
        session, ThreadBackend(1)
    )  # However many cores there are, the runs can be watched.
    try:
        with patch("tui.framework.ordered_keys.PATIENCE_SECONDS", key_patience):
            async with app.run_test(size=size, notifications=True) as pilot:
                yield (user := User(pilot, expects_errors))
    finally:
        app.close_session_now()
    user.check_for_errors()
