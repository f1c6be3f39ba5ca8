"""Downloads made on behalf of another request: its robots.txt, and what the browser asks for."""

from __future__ import annotations

from urllib.parse import urldefrag, urljoin

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from w3lib.url import safe_url_string

_MAX_REDIRECTS = 5
_KEEPS_METHOD = (307, 308)
_REDIRECTS = (301, 302, 303, *_KEEPS_METHOD)


def origin_of(request: Request) -> str:
    parts = urlparse_cached(request)
    return f"{parts.scheme}://{parts.netloc}"


async def download_for(engine: ExecutionEngine, subrequest: Request, sender: Request) -> Response:
    """Each redirect is a new request under all the rules. One that is not followed is the result."""
    subrequest.meta.update(subrequest=True, notes=sender.meta["notes"])
    credentials = sender.headers.get("Authorization")
    for _ in range(1 + _MAX_REDIRECTS):
        if credentials and origin_of(subrequest) == origin_of(sender):
            subrequest.headers.setdefault("Authorization", credentials)
        response = await engine.download_async(subrequest)
        following = _redirected(subrequest, response)
        if following is None:
            break
        subrequest = following
    return response


def _redirected(request: Request, response: Response) -> Request | None:
    location = response.headers.get("Location")
    if response.status not in _REDIRECTS or not location:
        return None
    try:
        following = request.replace(url=urldefrag(urljoin(request.url, safe_url_string(location))).url)
    except ValueError:
        return None
    if urlparse_cached(following).scheme not in ("http", "https"):
        return None
    if response.status not in _KEEPS_METHOD:
        following = following.replace(method="GET", body=b"")
    if origin_of(following) != origin_of(request):
        for name in ("Authorization", "Cookie", "Proxy-Authorization"):
            following.headers.pop(name, None)
        following.meta.pop("proxy", None)
    return following
