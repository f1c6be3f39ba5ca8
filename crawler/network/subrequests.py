"""Downloads made on behalf of another request: its robots.txt, and what the browser asks for."""

from string import punctuation
from urllib.parse import quote

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from pipelines.page.urls import Base

_MAX_REDIRECTS = 5
_KEEPS_METHOD = (307, 308)
REDIRECTS = (301, 302, 303, *_KEEPS_METHOD)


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
        if not (target := is_redirect(response) and redirect_target(response)):
            break
        subrequest = _redirected(subrequest, response, target)
    return response


def is_redirect(response: Response) -> bool:
    return response.status in REDIRECTS and bool(response.headers.get("Location"))


def redirect_target(response: Response) -> str | None:
    """None where it is no web address."""
    return Base(response.url).resolve(quote(response.headers["Location"] or b"", safe=punctuation))


def _redirected(request: Request, response: Response, target: str) -> Request:
    following = request.replace(url=target)
    if response.status not in _KEEPS_METHOD:
        following = following.replace(method="GET", body=b"")
    if origin_of(following) != origin_of(request):
        for name in ("Authorization", "Cookie", "Proxy-Authorization"):
            following.headers.pop(name, None)
        following.meta.pop("proxy", None)
    return following
