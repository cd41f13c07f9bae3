"""The decisions that a doctrine gets if it writes only a helm."""

import pytest

from tests.engine.battles import book_ship, fight, fit, hulk, logged, scenario, ship

STANDARD = "standard fighters"


@pytest.fixture
def plain(tmp_path):
    """Coasts, and leaves all else to the defaults."""
    path = tmp_path / "coasting.py"
    path.write_text("from ftsim.ai.drift import helm\n")
    return path


def test_fire_goes_to_the_ship_nearest_destruction_not_the_nearest_ship(plain):
    targets = [ship(at=(0, 5)), ship(at=(0, 10), damage=11)]
    fought = fight(scenario(ship("b-battery"), targets), n=50, blue=plain)
    assert fought.tally("red", 0, "damage") == 0
    assert fought.tally("red", 1, "damage") > 11


def test_fire_is_split_rather_than_wasted_on_overkill(plain):
    targets = [ship(at=(0, 5), damage=13), ship(at=(0, 10), damage=13)]
    fought = fight(scenario(ship(fit("a-battery", count=8)), targets), n=4000, blue=plain)
    # Each has two boxes left. Even two batteries take them 59 times in 64.
    assert fought.mean("red.ships_lost") > 1.9


@pytest.mark.parametrize(("batteries", "torpedoes"), [(1, 1), (5, 0)])
def test_a_lone_fire_control_goes_to_the_weapons_that_expect_more(plain, batteries, torpedoes):
    # At range 5 a torpedo expects 2.33 points, and a C battery 0.67.
    for order in (1, -1):
        guns = [fit("c-battery", count=batteries), "pulse-torpedo"][::order]
        fought = fight(scenario(ship(*guns, mass=18), hulk(at=(0, 5))), n=5, blue=plain)
        assert fought.shots("blue", "pulse-torpedo") == torpedoes


@pytest.mark.parametrize(("apart", "shots"), [(17, 0), (5, 1)])
def test_a_one_shot_weapon_waits_for_good_odds(plain, apart, shots):
    fought = fight(scenario(ship("submunition"), hulk(at=(0, apart)), turns=2), n=1, blue=plain)
    assert fought.column("first_shot")[0] == (1 if shots else 2)


@pytest.mark.parametrize("needle", ["needle-beam", "needle-missile"])
def test_a_needle_names_the_only_fire_control(needle):
    target = hulk(fit("a-battery", arcs=["port"]), at=(0, 8), kind="merchant")
    hooks = "fire, attack, launch_missiles = default_fire, default_attack, default_launch_missiles"
    written = scenario(ship(fit(needle, count=40)), target)
    assert logged(written, "loses", doctrine=hooks)[0]["system"] == "fire-control"


def test_fighters_wait_to_strike_together(plain):
    groups = [{"at": [0, 16]}, {"at": [0, 28]}]
    ours = {"ships": [ship(at=(0, 200))], "fighters": groups}
    target = hulk(fit("pdaf", count=3))
    assert fight(scenario(ours, target), n=5, blue=plain).mean("red.hull_lost") == 0
    fought = fight(scenario(ours, target, turns=2), n=50, blue=plain)
    assert fought.tally("blue", STANDARD, "struck") > 8
    undefended = fight(scenario(ours, hulk()), n=5, blue=plain)
    assert undefended.tally("blue", STANDARD, "struck") == 6


@pytest.mark.parametrize(("rules", "build"), [("ft2", hulk), ("fleet-book", book_ship)])
def test_torpedo_fighters_go_home_to_rearm_and_strike_again(plain, rules, build):
    carrier = build(fit("fighter-bay", fighters="torpedo"))
    fought = fight(scenario(carrier, build(at=(0, 16)), rules, turns=10), n=50, blue=plain)
    assert fought.tally("blue", "torpedo fighters", "landed") > 6
    assert fought.shots("blue", "fighter-torpedo") > 9


def test_missiles_are_not_all_spent_on_one_small_ship(plain):
    written = scenario(hulk(fit("missile", count=12)), ship(at=(0, 15), mass=4))
    fought = fight(written, n=20, blue=plain)
    assert fought.wins("blue") == 1
    assert fought.tally("blue", "missile", "launched") <= 4


def test_a_missile_leads_a_ship_that_is_faster_than_it(plain):
    crossing = hulk(at=(-48, 30), course=3, speed=24, thrust=0)
    fought = fight(scenario(ship("missile"), crossing, turns=4), n=5, blue=plain)
    assert fought.tally("blue", "missile", "struck") == 1


def test_a_salvo_is_placed_where_its_target_is_going(plain):
    crossing = book_ship(at=(-12, 18), course=3, speed=12)
    fought = fight(scenario(book_ship("salvo-rack"), crossing, "fleet-book"), n=20, blue=plain)
    assert fought.column("red.hull_lost").min() > 0


def test_point_defence_is_shared_between_missiles(plain):
    written = scenario(
        hulk(fit("pdaf", count=2)), ship(fit("missile", count=2), at=(0, 15), course=6)
    )
    # One mount at each kills 2/6. Both at one would kill 11/36.
    kills = fight(written, n=40_000, blue=plain).tally("blue", "pdaf", "kills")
    assert kills == pytest.approx(1 / 3, abs=0.011)
