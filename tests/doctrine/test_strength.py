"""A small slice of `python -m tests.doctrine.strength`, on fleets that nothing was tuned on."""

import pytest

from tests.doctrine.mirrored import RULE_SETS
from tests.doctrine.strength import (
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


# With 240 battles, a score is good to about 5 points. The full tables are held to the targets.
@pytest.mark.parametrize(
    ("ours", "theirs", "least"),
    [
        ("admiral", "charge", 0.82),
        ("admiral", "range-keeper", 0.77),
        ("range-keeper", "charge", 0.5),
    ],
)
def test_the_ranking(unseen, ours, theirs, least):
    assert duel(unseen, ours, theirs, 10)[0] > least


@pytest.mark.parametrize("doctrine", ["admiral", "range-keeper"])
def test_it_fights_against_itself(unseen, doctrine):
    assert duel(unseen[:6], doctrine, doctrine, 5)[1] <= 0.15


@pytest.mark.parametrize("doctrine", TACTICAL)
def test_it_beats_random(doctrine, tmp_path):
    assert duel(fleets(tmp_path, "ft2", FIRST_UNSEEN, 2), doctrine, "random", 10)[0] > 0.7


@pytest.mark.parametrize("name", SPECIALISTS)
def test_a_specialist_does_better_than_the_yardsticks_on_its_own_ground(name):
    own, *others = (on_home_ground(name, d, 600) for d in (name, "charge", "range-keeper"))
    assert own > max(others)


@pytest.mark.parametrize("rules", ["ft2", "ft3-alt"])
def test_runner_beats_a_dash_and_picket_beats_sitting_still(rules):
    def escapes(runner, blockade):
        return outcome("blockade", rules, {"runner": runner, "blockade": blockade}, "runner", 600)[
            0
        ]

    assert escapes("runner", "picket") > escapes("range-keeper", "picket") + 0.05
    assert escapes("runner", "drift") > escapes("range-keeper", "drift") + 0.05
    assert escapes("runner", "picket") < escapes("runner", "drift") - 0.05


def test_admiral_closes_when_it_is_outranged():
    battle = ("swarm", None, {"swarm": "admiral"}, "swarm", 400)
    assert outcome(*battle)[0] > outcome(*battle, {"sides.swarm.parameters.rush": 0})[0] + 0.05
