"""A Scrapyd daemon of the tests' own, on loopback."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.support.environments import variables
from tests.support.postgres import free_port


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return result


class Node:
    def __init__(self, folder, python, database_url):
        self.folder = folder
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        folder.mkdir()
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\n")
        with (folder / "daemon.log").open("w") as log:
            self.daemon = subprocess.Popen(
                [python, "-m", "scrapyd"],
                cwd=folder,
                env=variables(DATABASE_URL=database_url),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def is_up(self):
        assert self.daemon.poll() is None, (self.folder / "daemon.log").read_text()
        with suppress(OSError):
            return self._call("daemonstatus.json")

    def schedule(self, spider, settings, **arguments):
        pairs = [f"{name}={value}" for name, value in settings.items()]
        return self._call("schedule.json", {"project": "tadoru", "spider": spider, "setting": pairs} | arguments)[
            "jobid"
        ]

    def cancel(self, job):
        self._call("cancel.json", {"project": "tadoru", "job": job})

    def pid(self, job):
        return next((entry["pid"] for entry in self._call("listjobs.json")["running"] if entry["id"] == job), None)

    def has_finished(self, job):
        return any(entry["id"] == job for entry in self._call("listjobs.json")["finished"])

    def log(self, job):
        return "".join(path.read_text() for path in self.folder.glob(f"logs/tadoru/*/{job}.log"))

    def close(self):
        os.killpg(self.daemon.pid, signal.SIGKILL)  # the daemon and its jobs
        self.daemon.wait()

    def _call(self, service, form=None):
        data = form and urlencode(form, doseq=True).encode()
        with build_opener(ProxyHandler({})).open(self.url + service, data, timeout=120) as response:
            answer = json.load(response)
        assert answer["status"] == "ok", answer
        return answer
