import lightgbm
import numpy as np
import pytest

from crawler.fitting.models import fit_trees
from pipelines.reading.table import Table
from pipelines.reading.weights import Weights


@pytest.mark.parametrize("seed", range(3))
def test_the_stored_trees_score_as_lightgbm_does_in_any_order_of_columns(seed, monkeypatch):
    rng, boosters, train = np.random.default_rng(seed), [], lightgbm.train
    monkeypatch.setattr(
        lightgbm, "train", lambda *args, **kwargs: boosters.append(train(*args, **kwargs)) or boosters[-1]
    )
    values = np.hstack([rng.normal(size=(900, 4)), rng.integers(0, 3, (900, 4))]).astype(np.float32)
    is_right = values[:, 0] * values[:, 4] + values[:, 1] > rng.normal(size=900)
    names = tuple("abcdefgh")
    fitted = fit_trees(Table(names, values[:600]), is_right[:600], np.ones(600), [0] * 8, seed)

    weights, order = Weights({f"model.{name}": array for name, array in fitted.items()}), rng.permutation(8)
    scores = weights.log_odds("model", Table(tuple(names[at] for at in order), values[600:, order]), [])
    assert scores == pytest.approx(boosters[0].predict(values[600:], raw_score=True), abs=1e-4)
