"""Judges each anchor with its chosen name: the probability that this is a real record, rightly named."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pipelines.reading.anchors import Anchor
from pipelines.reading.choose import Ranking, Row
from pipelines.reading.surroundings import Surroundings
from pipelines.reading.table import Groups, Numbers, Table, probability
from pipelines.reading.weights import Weights
from pipelines.text import key


class Judgement(NamedTuple):
    rows: list[Row]
    table: Table
    scores: Numbers


def judge(around: Surroundings, names: Ranking, repeated: Mapping[Anchor, int], weights: Weights) -> Judgement:
    rows = [names.rows[row] for row in names.best]
    positions = {anchor: position for position, anchor in enumerate(around.rows)}
    own = [positions[anchor] for anchor, _ in rows]
    anchor_score, name_score = around.scores[own], names.scores[names.best]
    rivals, variants = _rivals_and_variants(names)
    both = anchor_score * np.minimum(name_score + variants / 2, 1)
    wording = weights.text_scores("accept", {"name": [name.folded for _, name in rows]}, rows)
    lists, values = Groups(anchor.template for anchor, _ in rows), Groups(anchor.value for anchor, _ in rows)
    same_name, page = Groups(key(name.text) for _, name in rows), Groups(0 for _ in rows)
    columns = {
        **wording,
        "anchor_score": anchor_score,
        "name_score": name_score,
        "both_scores": both,
        "anchor_log_odds": np.log(anchor_score / (1.001 - anchor_score)),
        "name_log_odds": np.log((name_score + 0.001) / (1.001 - name_score)),
        "lead_over_other_name": name_score - rivals,
        "score_of_variants": variants,
        "anchor_score_in_list": around.by_template.mean(around.scores)[own],
        "name_score_in_list": lists.mean(name_score),
        "wording_of_name_in_list": lists.mean(wording["wording_of_name"]),
        "variety_of_names_in_list": lists.variety(same_name),
        "behind_best_in_list": lists.behind(both),
        "behind_best_on_page": page.behind(both),
        "behind_best_of_same_value": values.behind(both),
        "behind_best_of_same_name": same_name.behind(anchor_score),
        "rank_in_same_name": same_name.rank(anchor_score),
        "anchors_with_same_name": same_name.size,
        "records_on_page": page.sum(both),
        "share_of_fields": [anchor.features.get("share_of_fields", 0) for anchor, _ in rows],
        "anchor_on_siblings": [repeated.get(anchor, 0) for anchor, _ in rows],
    }
    table = Table.of_columns(columns).beside(names.table.take(names.best).prefixed("name_"))
    log_odds = weights.refined(np.log((both + 0.001) / (1.001 - both)), "accept", table, rows)
    return Judgement(rows, table, probability(log_odds))


def _rivals_and_variants(names: Ranking) -> Numbers:
    """For each chosen name, the score of its best rival, and that of its longer and shorter forms."""
    found = []
    for best, stop in pairwise([*names.best, len(names.rows)]):
        scores = {key(names.rows[row][1].text): names.scores[row] for row in range(best, stop)}
        chosen, *others = scores
        variants = [text for text in others if text in chosen or chosen in text]
        found.append(
            (
                max((scores[text] for text in others if text not in variants), default=0),
                sum(map(scores.__getitem__, variants)),
            )
        )
    return np.array(found).T
