"""Spares a page that the store already has from being sent again."""

from scrapy import Request
from scrapy.http import Response

from pipelines.harvest.visit import KnownPage


class RevisitMiddleware:
    def process_request(self, request: Request) -> Response | None:
        known: KnownPage | None = request.meta.get("known")
        if not known or not known.content_digest:
            return None
        if known.fetched_in_this_run:  # before a crash, or by a worker that has died
            return Response(request.url, status=304)
        # A shell stays the same while the data that its scripts load changes.
        if not request.meta.get("render"):
            validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
            request.headers.update({name: value.encode("latin-1") for name, value in validators.items() if value})
        return None
