"""Sites that change, move and fail, crawled for sixty nights by an operator to whom everything happens."""

import itertools
import random
import signal
from collections import Counter
from datetime import date, timedelta

from tests.support.listings import announcement, document, shop, shop_list
from tests.support.nights import Nights
from tests.support.operator import read_rows
from tests.support.web import Reply

MAINTENANCE = document("メンテナンス中", "<p>ただいまメンテナンス中です。しばらくお待ちください。</p>")
FAULTS = (Reply(status=500), Reply(status=403), Reply(""), Reply(MAINTENANCE))
NOT_COMPARED = ("change", "url", "sources", "method", "confidence", "first_seen", "last_seen")
PER_PAGE = 5


class KillsItself:
    """A pipeline, so the kill falls while the feed is being written."""

    def process_item(self, item):
        signal.raise_signal(signal.SIGKILL)


class Chain:
    """A site with a list of shops over two pages, and one event."""

    def __init__(self, world):
        self.world, self.folder, self.faults, self.is_listed = world, "shops", {}, True
        self.shops = {next(world.numbers): None for _ in range(9)}  # each with its phone, if that has changed
        self.plan_event()
        self.move()

    def plan_event(self):
        self.event = f"第{next(self.world.numbers)}回 星空観察会", self.world.day + self.world.random.randint(3, 15)

    def move(self):
        self.site = self.world.serve({"*": self.answer}, etags=True)

    def answer(self, hit):
        self.world.on_request()
        rows, first = [shop(*pair) for pair in self.shops.items()], f"/{self.folder}/"
        if hit.path.startswith("/shops") and not hit.path.startswith(first):
            return Reply(status=301, headers={"Location": first + hit.path.rpartition("/")[2]})
        pages = {
            "/": document("ようこそ", f"<a href='{first}'>店舗一覧</a> <a href='/event/{self.event[1]}'>イベント</a>"),
            first: shop_list(rows[:PER_PAGE]).replace("</body>", "<a href='?page=2'>次へ</a></body>"),
            f"{first}?page=2": shop_list(rows[PER_PAGE:]),
            f"/event/{self.event[1]}": announcement(*self.event),
        }
        return self.faults.get("*") or self.faults.get(hit.path) or pages.get(hit.path, Reply(status=404))

    def change(self, how):
        world, number = self.world, self.world.random.choice(list(self.shops))
        if how == "open" or (how == "close" and len(self.shops) < 9):
            self.shops = {next(world.numbers): None} | self.shops  # which pushes a shop to the next page
        elif how == "close":
            del self.shops[number]
        elif how == "phone":
            self.shops[number] = f"022-300-{next(world.numbers):04}"
        elif how == "event":
            self.plan_event()
        elif how == "folder":
            self.folder = f"shops{next(world.numbers)}"
        elif how == "host":
            self.move()
        elif how == "list":
            self.is_listed = not self.is_listed

    def stated(self):
        name, day = self.event
        events = [(name, str(date.today() + timedelta(day)))] * (day > self.world.day)
        return [*(shop(*pair)[::2] for pair in self.shops.items()), *events]


class World:
    def __init__(self, serve, seed):
        self.serve, self.random, self.numbers, self.day = serve, random.Random(seed), itertools.count(1), 0
        self.on_request = lambda: None
        self.chains = [Chain(self) for _ in range(3)]

    def pass_a_day(self, *, is_calm):
        self.day += 1
        for chain in self.chains:
            chain.faults = {}
            can_leave = chain is not self.chains[0]
            chain.change(
                self.random.choice(
                    ["open", "close", "phone", "event", "folder", "host", *["list"] * can_leave, *[None] * 5]
                )
            )
            if chain.event[1] == self.day:  # whether it is over depends on the hour
                chain.plan_event()
            if not is_calm and self.random.random() < 0.3:
                path = self.random.choice(["*", f"/{chain.folder}/", f"/{chain.folder}/?page=2"])
                chain.faults[path] = self.random.choice(FAULTS)

    def listed(self):
        return [chain for chain in self.chains if chain.is_listed]


class Run:
    """One night's command, appending to changes.jsonl, and what can befall it."""

    MISHAPS = ("kill", "stop", "kill_in_the_feed", "overlap", "unwritable_feed", "wrong_clock", "by_hand", "calm")

    def __init__(self, nights, world):
        self.nights, self.world, self.name = nights, world, f"night-{world.day}"

    def start(self, feed="changes.jsonl", **settings):
        return self.nights.start_crawl("-a", f"run={self.name}", "-o", feed, FEED_ONLY_CHANGES=1, **settings)

    def calm(self):
        return self.start().wait()

    def kill(self, number=signal.SIGKILL):
        requests, last = itertools.count(), self.world.random.randrange(8)
        self.world.on_request = lambda: next(requests) == last and self.nights.last.signal(number)
        code = self.calm()
        self.world.on_request = lambda: None
        return self.calm() if self.world.random.random() < 0.5 else code

    def stop(self):
        return self.kill(signal.SIGTERM)

    def kill_in_the_feed(self):
        return self.start(ITEM_PIPELINES=f'{{"{KillsItself.__module__}.KillsItself": 1}}').wait()

    def overlap(self):
        first, second = self.start(OPEN_SITES=1), self.start(OPEN_SITES=1)
        return first.wait() or second.wait()

    def unwritable_feed(self):
        self.start("/dev/full:jsonl").wait()

    def wrong_clock(self):
        self.nights.day += self.world.random.choice([-30, 30, 400])
        return self.calm()

    def by_hand(self):
        chain = self.world.random.choice(self.world.listed())
        self.nights.start_crawl("-O", "try.jsonl", sites=chain.site.url, FEED_ONLY_CHANGES=1).wait()
        self.nights.start_crawl("-O", "try.jsonl").wait()
        return self.calm()


def content(row):
    return {name: value for name, value in row.items() if name not in NOT_COMPARED}


def replay(rows):
    """What a reader of the changes holds. It is never told the same thing twice."""
    told = {}
    for row in rows:
        assert content(row) != told.get(row["id"])
        assert (row["change"] == "new") == (row["id"] not in told) or told[row["id"]]["status"] == "gone"
        told[row["id"]] = content(row)
    return {id_: row for id_, row in told.items() if row["status"] == "current"}


def test_sixty_nights(launcher, serve, tmp_path):
    nights, world, compared = Nights(launcher, tmp_path), World(serve, seed=1), Counter()
    for night in range(1, 61):
        is_calm = night % 6 == 0 or night == 1
        world.pass_a_day(is_calm=is_calm)
        nights.day, run = world.day, Run(nights, world)
        nights.list(*(chain.site for chain in world.listed()))
        mishap = "calm" if is_calm else world.random.choice(Run.MISHAPS)
        code = getattr(run, mishap)()
        compared[mishap] += 1
        assert code == 0 or not is_calm, nights.log
        if code != 0:
            continue
        snapshot = nights.crawl("-a", f"run={run.name}")  # of a finished run, so nothing is fetched
        assert replay(read_rows(tmp_path / "changes.jsonl")) == {row["id"]: content(row) for row in snapshot}, night
        if is_calm:
            stated = sorted(each for chain in world.listed() for each in chain.stated())
            for rows in (snapshot, nights.export()):
                assert sorted((row["name"], row.get("phone") or row["start"]) for row in rows) == stated, night
    assert set(compared) == set(Run.MISHAPS)
