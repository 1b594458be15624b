"""Runs blocking work off the event loop, behind a bounded queue, for as long as its caller stays connected."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from ui.api.limits import MAX_WAITING, WORKERS

Item = TypeVar("Item")
Producer = Callable[[threading.Event], Iterable[Item]]  # the event is set when nobody wants the rest


class Workers:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(WORKERS, "api")
        self._admitted: set[asyncio.Task[None]] = set()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    async def run(self, request: Request, work: Callable[[], Item]) -> Item:
        return await last(await self.stream(request, lambda _: [work()]))

    async def stream(self, request: Request, produce: Producer[Item]) -> AsyncIterator[Item]:
        """Returns once the first item is there, so that an early failure still gets its own status code."""
        if len(self._admitted) >= WORKERS + MAX_WAITING:
            full = f"The server is busy: {MAX_WAITING} requests are waiting, which is the limit. Try again shortly."
            raise HTTPException(503, full, {"Retry-After": "2"})
        outbox: asyncio.Queue[Item | None] = asyncio.Queue()
        work = asyncio.create_task(self._work(request, produce, outbox))
        self._admitted.add(work)
        work.add_done_callback(self._dismiss)
        first = await outbox.get()
        if first is None:
            await work

        async def items() -> AsyncIterator[Item]:
            item = first
            while item is not None:
                yield item
                item = await outbox.get()
            await work

        return items()

    def _dismiss(self, work: asyncio.Task[None]) -> None:
        self._admitted.discard(work)
        if not work.cancelled():
            work.exception()  # or asyncio logs it, where the caller has left without hearing it

    async def _work(self, request: Request, produce: Producer[Item], outbox: asyncio.Queue[Item | None]) -> None:
        loop, unwanted = asyncio.get_running_loop(), threading.Event()

        def drain() -> None:
            for item in produce(unwanted):
                if unwanted.is_set():
                    return
                loop.call_soon_threadsafe(outbox.put_nowait, item)

        drained, dropped = loop.run_in_executor(self._pool, drain), asyncio.create_task(_disconnection(request))
        try:
            await asyncio.wait([drained, dropped], return_when=asyncio.FIRST_COMPLETED)
            if not drained.done():
                raise ClientDisconnect
            await drained
        finally:
            unwanted.set()
            drained.cancel()  # gives up its place, if it is still waiting
            dropped.cancel()
            outbox.put_nowait(None)


async def last(items: AsyncIterator[Item]) -> Item:
    return [item async for item in items][-1]


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
