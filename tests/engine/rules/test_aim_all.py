"""One order for every weapon, and a boat that jumps out when it is empty."""

from ftsim.engine.terms import Fate
from tests.engine.battles import fight, fit, hulk, scenario, script, ship

ALL_ROUND = ["fore", "port", "starboard"]
GUNS = [fit("a-battery", arcs=ALL_ROUND), fit("b-battery", arcs=["port"]), "pulse-torpedo"]
GUNS += [fit("c-battery", arcs=ALL_ROUND), fit("b-battery", arcs=ALL_ROUND)]
WRITTEN = scenario(ship(*GUNS), [hulk(at=(0, 20)), hulk(at=(0, 22))])


def test_every_weapon_with_a_shot_fires_and_no_other():
    fought = fight(
        WRITTEN, n=3, blue=script("def fire(view, ship): aim_all(view, view.enemies[0])")
    )
    shots = {gun: fought.shots("blue", gun) for gun in ("a-battery", "b-battery", "c-battery")}
    assert shots == {"a-battery": 1, "b-battery": 1, "c-battery": 0}
    assert fought.shots("blue", "pulse-torpedo") == 1


def test_it_leaves_out_what_is_aimed_already_or_has_no_fire_control():
    """A cruiser has two fire controls, and a torpedo needs one to itself."""
    doctrine = """
        def fire(view, ship):
            aim(view, ship.weapons[0], view.enemies[1])
            aim(view, ship.weapons[2], view.enemies[1])
            aim_all(view, view.enemies[0])
    """
    fought = fight(WRITTEN, n=3, blue=script(doctrine))
    assert (fought.shots("blue", "a-battery"), fought.shots("blue", "b-battery")) == (1, 0)


def test_a_missile_boat_told_to_leave_launches_first():
    boat = {"ships": [ship("missile", speed=4)], "doctrine": "missile-boat"}
    for leave in (False, True):
        written = scenario(boat | {"parameters": {"leave": leave}}, hulk(at=(0, 30)), turns=6)
        fought = fight(written, n=20)
        assert fought.tally("blue", "missile", "launched") == 1
        assert fought.tally("blue", 0, "fates", Fate.JUMPED.word) == leave
