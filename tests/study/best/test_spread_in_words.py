"""What the first sentence says, for made-up results whose reading is not in doubt."""

import numpy as np
import pytest

from ftsim.engine.results.columns import NAMES, Column
from ftsim.play.match import prepare
from ftsim.study.answers.evenness import Trial, even_spread
from ftsim.study.answers.flying import doubt_about
from ftsim.study.answers.result import result_of
from ftsim.study.stats.intervals import share
from ftsim.study.stats.scorecard import Flown, Scorecard
from tests.known import LINE


def way(rate, battles=400):
    return Flown("some way", battles, (round(rate * battles), round((1 - rate) * battles)))


def first_sentence(rate, *others):
    card = Scorecard(prepare(LINE), False, tuple(map(way, others)))
    rows = np.ones((2000, len(NAMES)), np.int64)
    rows[: round(2000 * rate), Column.WINNER] = 0
    card.add(rows)
    return result_of(card, 1).verdict.split(". ")[0]


@pytest.mark.parametrize(
    ("rates", "depends", "span"),
    [
        ((0.7, 0.6, 0.8), False, "from 60% to 80%"),
        ((0.7, 0.45, 0.8), True, "from 45% to 80%"),
        ((0.3, 0.6, 0.2), True, "from 40% to 80%"),
        ((0.5, 0.48, 0.52), False, "from 48% to 52%"),
        ((0.5, 0.5, 0.7), True, "from 50% to 70%"),
        ((1, 1, 1), False, "wins 100%"),
    ],
)
def test_a_lead_that_another_way_of_flying_overturns_is_doubted_at_once(rates, depends, span):
    sentence = first_sentence(*rates)
    assert sentence.startswith("Which side is favoured depends on the flying") == depends
    assert sentence.endswith(span)


@pytest.mark.parametrize(
    ("change", "is_clear", "after", "doubt"),
    [
        (0.1, True, (0.55, 0.7), ""),
        (0.1, True, (0.6, 0.3), "depends on the flying"),
        (0.04, True, (0.55, 0.49), "may depend on the flying"),
        (0.0, False, (0.52, 0.47), ""),
        (0.0, False, (0.5, 0.7), "depends on the flying"),
    ],
)
def test_a_change_is_doubted_as_far_as_the_other_ways_contradict_it(change, is_clear, after, doubt):
    ways = [way(rate, 1000).change_from(way(0.5, 1000), 0) for rate in after]
    assert doubt_about(change, is_clear, ways) == doubt


@pytest.mark.parametrize(("lead", "spread"), [(0.1, (4, 5)), (-0.2, (5, 7)), (-0.6, (5, None))])
def test_the_even_value_moves_with_the_way_of_flying(lead, spread):
    """The score is a tenth of the value, and one way of flying adds `lead` to it."""
    rest = {"drawn": 0, "ships": {}, "points": {}, "battles": 100, "flying": {}}
    trials = [
        Trial(value=v, score=share(v / 10, 100), other_ways={"one": v / 10 + lead}, **rest)
        for v in (1, 4.5, 5, 9)
    ]
    assert even_spread(trials, 5) == pytest.approx(spread)


def test_a_narrow_lead_that_the_dice_could_overturn_only_may_depend_on_the_flying():
    assert first_sentence(0.53, 0.49, 0.55).startswith("Which side is favoured may depend")
