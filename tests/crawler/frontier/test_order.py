from collections import Counter

import pytest

from crawler.frontier.frontier import EXPLORE_EVERY, MIN_ROOM, Frontier
from crawler.frontier.link import Link
from crawler.frontier.ranking import Ranking
from crawler.frontier.traps import Traps
from crawler.frontier.words import link_words
from pipelines.page_types.definition import load_page_types

WORDS = link_words(frozenset([load_page_types()["event"]]))


def link(path, label="", prior=None, nearby=""):
    made = Link(f"http://town.example{path}", label=label, nearby=nearby)
    Ranking(WORDS, {}).rate(made)
    made.prior = made.prior if prior is None else prior
    return made


def test_words_rank_links_before_anything_is_learned():
    labels = ["イベント", "春の交流イベントを終えて", "Prevention", "プライバシーポリシー"]
    odds = [link("/a", label).prior for label in labels]
    assert odds == sorted(set(odds), reverse=True)
    assert link("/townEvents/").prior > odds[2]
    assert {link("/a", region).prior for region in ("岩手", "東北地方", "Ohio")} == {odds[0]}
    assert link("/a", "こちら", nearby="イベントはこちら").prior > odds[2]


def test_a_link_text_that_paid_lifts_its_likes_within_one_pattern():
    ranking = Ranking(WORDS, {})
    order = Frontier(ranking, Traps({}), 100, Counter())
    for number in range(50):
        order.push(link(f"/post?id={number}", "星空観察の夕べ" if number % 10 == 9 else "意見書を提出"))
    ranking.learn(link("/post?id=99", "秋の星空観察"), [], has_records=True, is_candidate=True)
    assert [order.pop().url[-1] for _ in range(5)] == ["9"] * 5


def test_lists_that_bring_promising_links_come_before_pages_that_bring_nothing():
    ranking = Ranking(WORDS, {})
    ranking.learn(link("/archive/2020"), [link("/post/1", prior=1)] * 5, has_records=False, is_candidate=False)
    ranking.learn(link("/letters/2020"), [], has_records=False, is_candidate=False)
    remembered = Ranking(WORDS, ranking.saved())
    assert remembered.rank(link("/archive/2021")) > remembered.rank(link("/letters/2021"))


def test_the_least_promising_link_still_gets_its_turn():
    order = Frontier(Ranking(WORDS, {}), Traps({}), 100, Counter())
    order.push(unpromising := link("/old", prior=-9))
    for number in range(100):
        order.push(link(f"/{number}", prior=2))
    assert unpromising in [order.pop() for _ in range(EXPLORE_EVERY)]


@pytest.mark.parametrize("ranking", [None, Ranking(WORDS, {})])
def test_a_frontier_with_a_budget_is_bounded_and_counts_what_it_lets_go(ranking):
    frontier = Frontier(ranking, Traps({}), 10, counts := Counter())
    for number in range(5 * MIN_ROOM):
        frontier.push(link(f"/{number}", prior=-number))
    left = list(iter(frontier.pop, None))
    assert left[0].url.endswith("/0")
    assert len(left) <= 2 * MIN_ROOM
    assert len(left) + counts["link beyond the budget"] == 5 * MIN_ROOM
