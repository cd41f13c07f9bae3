import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from ftsim.play.match import prepare
from ftsim.play.workers import Workers
from ftsim.study.commands.compare import difference_between
from ftsim.study.question.spec import make_study
from ftsim.study.sampler import Sampler
from ftsim.study.stats.intervals import mean_and_error, mean_score, paired_difference, share
from tests.known import COURIER, ESCAPES

SEEDS = 2000


@given(st.integers(1, 10**6), st.floats(0, 1))
def test_a_share_has_wilsons_interval(battles, rate):
    wins = round(rate * battles)
    expected = binomtest(wins, battles).proportion_ci(method="wilson")
    found = share(wins / battles, battles)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-9)


@given(st.integers(0, 500), st.integers(0, 500), st.integers(1, 500))
def test_a_difference_lies_in_its_interval_and_turns_round(gained, lost, rest):
    up, down = (
        paired_difference(*pair, gained + lost + rest) for pair in ((gained, lost), (lost, gained))
    )
    assert -1 <= up.low <= up.value <= up.high <= 1
    assert (up.low, up.high) == pytest.approx((-down.high, -down.low))


def test_battles_that_share_dice_are_one_sample():
    one, other = np.random.default_rng(1).choice(np.int8([0, 2]), (2, 10_000))
    alone = mean_and_error([(one, 1)])[1]
    assert alone == pytest.approx(0.005, rel=0.01)
    assert mean_and_error([(one, 0.5), (one, 0.5)])[1] == pytest.approx(alone, rel=0.01)
    assert mean_and_error([(one, 0.5), (other, 0.5)])[1] == pytest.approx(alone / 2**0.5, rel=0.03)


def test_a_whitewash_is_not_a_certainty():
    assert mean_score([(np.full(100, 2, np.int8), 1)]).low == pytest.approx(0.963, abs=0.001)


def coverage(truth, estimate, **plan):
    study = make_study("compare", COURIER, plan)
    with Workers(0, progress=False) as workers:
        samplers = (Sampler(evolve(study, seed=seed), workers) for seed in range(SEEDS))
        return sum(not estimate(sampler).excludes(truth) for sampler in samplers) / SEEDS


@pytest.mark.parametrize("plan", [{"n": 300}, {"precision": "3%"}], ids=str)
def test_intervals_cover_the_known_answer(plan):
    matches = [prepare(COURIER, rules) for rules in ESCAPES]

    def difference(sampler):
        [pair] = sampler.together([matches], lambda pair: difference_between(*pair, 0).margin)
        return difference_between(*pair, 0)

    covered = [
        coverage(truth, lambda sampler, match=match: sampler.each([match])[0].win_rate(0), **plan)
        for match, truth in zip(matches, ESCAPES.values(), strict=True)
    ]
    covered.append(coverage(ESCAPES["ft3-alt"] - ESCAPES["ft2"], difference, **plan))
    # A standard error is half a point, and the least true coverage, of the rare escape, is 94.3%.
    assert all(0.92 <= share <= 0.98 for share in covered), covered
