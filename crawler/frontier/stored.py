"""The stored bodies that 304 answers stand for."""

from __future__ import annotations

import asyncio

from pipelines.harvest.harvest import Harvest
from pipelines.page.page import Page


class StoredPages:
    """Answers that arrive together share one query."""

    def __init__(self, harvest: Harvest) -> None:
        self._harvest = harvest
        self._wanted: list[str] = []
        self._loading: asyncio.Task[dict[str, Page]] | None = None

    async def get(self, url: str) -> Page | None:
        self._wanted.append(url)
        self._loading = self._loading or asyncio.create_task(self._load())
        return (await self._loading).get(url)

    async def _load(self) -> dict[str, Page]:
        urls, self._wanted, self._loading = self._wanted, [], None
        return {page.url: page for page in await self._harvest.stored_pages(urls)}
