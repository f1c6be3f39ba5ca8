"""The address rule: only the operator, never a site, sends the crawler to an address that is not public."""

import asyncio
import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from aiohttp.abc import AbstractResolver, ResolveResult

from crawler.network.notes import Refused
from pipelines.sites import Site, StopReason

logger = logging.getLogger(__name__)

_LOOKUP_THREADS = 32  # a dead name holds a thread for many seconds
_THIS_MACHINE = frozenset({"localhost", "127.0.0.1", "::1"})
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # `is_global` misjudges most of it before Python 3.11.10


class PrivateAddress(Refused):
    def __init__(self) -> None:
        super().__init__("private address", StopReason.BLOCKED)


def is_public(address: str) -> bool:
    """False too for what is not plainly an address, such as `127.1`, which a socket would still take."""
    try:
        ip = _unwrapped(ip_address(address))
    except ValueError:
        return False
    if ip.version == 6:
        return ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def _unwrapped(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in _NAT64:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour or ip


@lru_cache(maxsize=1024)
def is_plainly_private(host: str) -> bool:
    """Whether a URL's host is private with no need to look it up."""
    if ":" in host or host.replace(".", "").isdigit():
        return not is_public(host)
    return host.removesuffix(".").rpartition(".")[2] == "localhost"


def private_hosts_of(site: Site) -> frozenset[str]:
    """The private hosts that its seeds name outright. A name that merely resolves to one is not among them."""
    named = frozenset(filter(is_plainly_private, (urlsplit(seed.url).hostname or "" for seed in site.seeds)))
    return named | _THIS_MACHINE if named & _THIS_MACHINE else named


class Resolver(AbstractResolver):
    """The system's resolver. Connections go to the very addresses that it returns, so a name cannot be rebound."""

    def __init__(self, *, public_only: bool) -> None:
        self._public_only = public_only
        self._threads = ThreadPoolExecutor(_LOOKUP_THREADS, "dns")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        loop = asyncio.get_running_loop()
        answers = await loop.run_in_executor(self._threads, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        found = [
            ResolveResult(
                hostname=host, host=str(address[0]), port=port, family=kind, proto=proto, flags=socket.AI_NUMERICHOST
            )
            for kind, _, proto, _, address in answers
        ]
        if self._public_only and not all(is_public(result["host"]) for result in found):
            logger.info("%s resolves to a private address. If the host is yours, name it in PRIVATE_HOSTS.", host)
            raise PrivateAddress
        return found

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
