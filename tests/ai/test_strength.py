"""A small slice of `python -m tests.ai.strength`, on fleets that nothing was tuned on.

Every bound is four standard errors or more from the true figure, so that any seed passes.
"""

import pytest

from tests.ai.mirrored import RULE_SETS
from tests.ai.strength import (
    FIRST_UNSEEN,
    SPECIALISTS,
    TACTICAL,
    duel,
    fleets,
    on_home_ground,
    outcome,
)


@pytest.fixture(scope="module", params=RULE_SETS)
def unseen(request, tmp_path_factory):
    return fleets(tmp_path_factory.mktemp("fleets"), request.param, FIRST_UNSEEN, 12)


# Over 1,200 battles a standard error is about a point. The closest calls are under ft3-alt, where
# these fleets come to 88%, 70% and 73%.
@pytest.mark.parametrize(
    ("ours", "theirs", "least"),
    [
        ("admiral", "charge", 0.82),
        ("admiral", "range-keeper", 0.64),
        ("range-keeper", "charge", 0.62),
    ],
)
def test_the_ranking(unseen, ours, theirs, least):
    assert duel(unseen, ours, theirs, 50)[0] > least


@pytest.mark.parametrize("doctrine", ["admiral", "range-keeper"])
def test_it_fights_against_itself(unseen, doctrine):
    assert duel(unseen[:6], doctrine, doctrine, 5)[1] <= 0.15


@pytest.mark.parametrize("doctrine", TACTICAL)
def test_it_beats_random(doctrine, tmp_path):
    assert duel(fleets(tmp_path, "ft2", FIRST_UNSEEN, 2), doctrine, "random", 10)[0] > 0.7


@pytest.mark.parametrize("name", [name for name in SPECIALISTS if name != "runner"])
def test_a_specialist_does_better_than_the_yardsticks_on_its_own_ground(name):
    own, *others = (on_home_ground(name, d, 1200) for d in (name, "charge", "range-keeper"))
    assert own > max(others)


@pytest.mark.parametrize(("rules", "past_pickets"), [("ft2", -0.04), ("ft3-alt", 0.05)])
def test_runner_against_a_dash_and_picket_against_sitting_still(rules, past_pickets):
    """Past pickets that move, `runner` gains 10 points under ft3-alt and next to none under ft2."""

    def escapes(runner, blockade):
        doctrines = {"runner": runner, "blockade": blockade}
        return outcome("blockade", rules, doctrines, "runner", 4000)[0]

    hunted, unhunted = escapes("runner", "picket"), escapes("runner", "drift")
    assert hunted > escapes("range-keeper", "picket") + past_pickets
    assert hunted > escapes("drift", "picket") + 0.2
    assert unhunted > escapes("range-keeper", "drift") + 0.5
    assert hunted < unhunted - 0.4
