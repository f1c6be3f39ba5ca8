"""What the benchmarks share: served sites, timed commands and archives."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
DEMO_SITES = HERE.parent / "crawler/demo/sites"
# Only the waiting, the budgets and the browser are off. The concurrency is that of the peers.
FLAT_OUT = {
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": 0,
    "SITE_MAX_PAGES": 0,
    "SITE_PATIENCE": 0,
    "RENDER": "never",
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


@dataclass
class Server:
    seeds: Path
    served: dict[str, int] = field(default_factory=dict)  # bytes, and responses by status; filled when it stops


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tadoru-") as folder:
        yield Path(folder)


@contextmanager
def serving(sites: Path) -> Iterator[Server]:
    with scratch() as folder:
        server = Server(folder / "sites.csv")
        command = [sys.executable, HERE / "serve.py", sites, "--seeds", server.seeds]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            process.stdout.readline()
            try:
                yield server
            finally:
                process.terminate()
            server.served = json.loads(process.stdout.readline())


def tadoru(*words: object, **settings: object) -> list[str]:
    """A command line. Run in a scratch folder, it has a new store there."""
    options = [f"-s{name}={value}" for name, value in (FLAT_OUT | {"LOG_LEVEL": "WARNING"} | settings).items()]
    return [sys.executable, "-m", "crawler", *map(str, words), *options]


def start(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    # An installed package has its bytecode, so a checkout is let write its own.
    unset = ("DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    with (folder / "output.txt").open("wb") as output:
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)


def measure(command: list[str], folder: Path) -> Cost:
    began = time.perf_counter()
    _, status, usage = os.wait4(start(command, folder).pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'output.txt').read_text()}")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def saved_pages(sites: Path) -> Iterator[tuple[str, bytes]]:
    """The URL and body of each file under SITES/HOST/."""
    for file in sorted(sites.rglob("*")):
        if file.is_file():
            yield f"http://{file.relative_to(sites).as_posix()}", file.read_bytes()


def write_warc(pages: Iterable[tuple[str, bytes]], target: Path) -> Path:
    date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    with target.open("wb") as file:
        for url, body in pages:
            charset = "; charset=utf-8" if body.decode("utf-8", "ignore").encode() == body else ""  # as serve.py has it
            block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html{charset}\r\n\r\n".encode() + body
            head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: {date}\r\nWARC-Target-URI: {url}\r\n"
            file.write(gzip.compress(f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n", 1))
    return target
