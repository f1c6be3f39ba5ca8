"""Scrapy's decompression, with outcomes that a site's summary can count."""

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import DecompressionError, IgnoreRequest
from scrapy.http import Response

from crawler.network.notes import Refused


class CompressionMiddleware(HttpCompressionMiddleware):
    async def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        try:
            return await super().process_response(request, response)
        except (DecompressionError, IgnoreRequest) as error:
            if response.status >= 300:  # a 404 is a 404, whatever its body claims to be
                return response
            if isinstance(error, IgnoreRequest):
                raise Refused("compressed too often" if "ENCODINGS" in str(error) else "too large") from None
            raise
