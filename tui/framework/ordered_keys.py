"""A base app that handles keys strictly one at a time, in the order that they were typed.

A slow link delivers keys in bursts. Textual hands each to the focused widget at once, but runs
bindings later. Left alone, a Backspace would overtake the text after it, a second Enter would
close a dialog twice, and text meant for a form would be taken as commands.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from textual import events, work
from textual.message_pump import MessagePump

from tui.framework.guarded_app import GuardedApp

# A key never waits longer than this for the one before it.
PATIENCE_SECONDS = 3


class OrderedKeysApp(GuardedApp):
    """An app that queues keys, and delivers each only when the one before has taken effect."""

    def __init__(self) -> None:
        super().__init__()
        self.waiting_keys: asyncio.Queue[events.Event] = asyncio.Queue()
        self._busy = asyncio.Lock()

    def on_ready(self) -> None:
        self._deliver_keys()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.waiting_keys.put_nowait(event)
        else:
            await super().on_event(event)

    @asynccontextmanager
    async def holding_keys(self) -> AsyncIterator[None]:
        """Hold back keys during the block, for slow work whose result the next key is meant for."""
        async with self._busy:
            yield

    @work
    async def _deliver_keys(self) -> None:
        while True:
            key = await self.waiting_keys.get()
            with self.reporting_errors():
                await super().on_event(key)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._settle(), PATIENCE_SECONDS)
            self.waiting_keys.task_done()

    async def _settle(self) -> None:
        """Wait until a key and all that it set off are handled, and screen and focus are stable."""
        quiet_passes = 0
        while quiet_passes < 2:
            screen, focused = self.screen, self.focused
            for node in (focused or screen).ancestors_with_self:
                await _catch_up(node)
            async with self._busy:
                is_quiet = self.screen is screen and self.focused is focused
            quiet_passes = quiet_passes + 1 if is_quiet else 0


async def _catch_up(node: MessagePump) -> None:
    """Wait until the node has handled every message that is now in its queue."""
    reached = asyncio.Event()
    if node.call_later(reached.set):
        await reached.wait()
