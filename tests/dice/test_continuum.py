"""The examples in Project Continuum 1.1.4, each under its section, and its turn sequence."""

import math

import pytest

import ftsim
from ftsim.dice.armoury import Arm, Armoury
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.rules.stacking import load_rules
from ftsim.model.ships.design import Design
from ftsim.model.ships.shipyard import build
from ftsim.tools.samples import sample_ship
from tests.engine.battles import about, book_ship, events, fight, fit, logged, replays, scenario
from tests.engine.rules.test_gauges import duel, gun

RULES = load_rules("continuum")


def built(*systems, **keys):
    written = {"mass": 100, "hull": 24, "systems": list(systems), **keys}
    return build("", structure(written, Design, Place()), RULES)


def odds(weapon, range, **keys):
    return ftsim.odds(weapon, "continuum", range=range, **keys)


def thrown(arms, apart, screens, faces):
    """The damage at each depth, when the dice fall so: first dice in order, and then re-rolls."""
    ship = sample_ship(RULES, design=Design(mass=50, screens=screens))
    guns = (Armoury(RULES, True).gun(Arm(*arm), "ships", ship) for arm in arms)
    waiting, faces, depths = [(gun.table(apart, ship, ship).steps, 0) for gun in guns], [*faces], {}
    while waiting:
        step, depth = waiting.pop(0)
        is_a_die = len(step.branches) > 1
        branch = step.branches[faces.pop(0) - 1 if is_a_die else 0]
        depths[depth] = depths.get(depth, 0) + branch.outcome.damage + branch.rest
        follows = [(each, depth) for each in branch.then]
        waiting = waiting + follows if is_a_die else follows + waiting
        waiting += [(each, depth + 1) for each in branch.deeper]
    assert not faces
    return list(depths.values())


def test_3_4_the_first_leg_is_rounded_down():
    written = duel([], rules="continuum", firer={"course": 7, "speed": 6, "thrust": 6})
    move = logged(written, "moves", doctrine="def helm(view, ship): return Order(1, 5)")[0]
    legs = ((5, math.radians(210)), (6, math.radians(240)))
    end = [sum(length * way(angle) for length, angle in legs) for way in (math.sin, math.cos)]
    assert move["at"] == pytest.approx(end, abs=1e-3)
    assert math.hypot(*move["via"]) == pytest.approx(5, abs=1e-2)


def test_4_6_to_4_9_re_rolls_are_unscreened_and_land_deeper():
    assert thrown([("beam", 3), ("beam", 2)], 18, 0, [1, 5, 6, 4]) == [3, 1]
    assert thrown([("beam", 3)] * 2, 12, 2, [2, 3, 3, 4, 6, 6, 4, 6, 3]) == [2, 3, 0]
    assert thrown([("beam", 3)], 12, 1, [4, 5, 6, 6, 6, 4]) == [3, 2, 2, 1]


def test_4_11_one_check_a_phase_on_all_attackers_together():
    blue = [book_ship("gun"), book_ship("gun", at=(1, 0))]
    written = scenario(blue, book_ship(at=(0, 9), hull=12), "continuum", 2)
    checks = logged(
        written,
        "threshold",
        gun("pick(turn, 3, 1) + (target.speed > 0)")
        | {
            "sides.blue.ships[0].speed": 1,
            "weapons.gun.damage.score": "pick(turn, 3, 1) + firer.speed",
        },
    )
    assert [(c["turn"], c["phase"], c["lost_on"]) for c in checks] == [
        (1, "after-fire", 4),
        (2, "after-fire", 4),
    ]


def test_a_ship_that_is_destroyed_in_the_fire_phase_still_fires():
    written = duel(["gun"], ["gun"], "continuum", course=6)
    assert fight(written, gun(300), n=20).verdict()[0] is None


def test_rows_four_and_five_end_with_harder_checks():
    assert built(rows=6).thresholds[:5] == (6, 5, 4, 3, 2)


@pytest.mark.parametrize(("hits", "lost_on"), [(1, 6), (2, 5), (7, 4)])
def test_5_4_emp_hits_become_rolls_on_systems(hits, lost_on):
    written = duel([fit("gun", count=hits)], [fit("fire-control", count=9)], "continuum")
    changes = gun(1, harms="systems") | {"repair.chance": 1, "repair.most_per_job": 1}
    [rolled] = logged(written, "system-hits", changes)
    assert (rolled["hits"], rolled["lost_on"]) == (hits, lost_on)
    fought = fight(written, changes, n=4000)
    assert fought.mean("red.hull_lost") == 0
    assert fought.tally("red", 0, "repairs") == about(hits * (7 - lost_on) / 6, 1.4, 4000)


def test_5_7_a_heavy_graser_does_not_re_roll():
    assert thrown([("heavy-graser", 2)] * 2, 24, 1, [4, 6, 4, 3]) == [7]


def test_5_8_a_phaser_costs_more_with_an_advanced_fire_control():
    phaser = fit("phaser", 2)
    assert (built(phaser).price.fitted_mass - built().price.fitted_mass) == 4
    for others, points in (((), 14), (("advanced-fire-control",), 24)):
        assert built(phaser, *others).price.points - built(*others).price.points == points


@pytest.mark.parametrize(("class_", "doubles"), [(4, 2 / 6), (2, 0), (1, 0)])
def test_5_16_advanced_screens_make_k_guns_double_less(class_, doubles):
    shot = odds("k-gun", 6, class_=class_, given={"target.advanced_screen": 2})
    assert shot.mean == pytest.approx(5 / 6 * class_ * (1 + doubles))


@pytest.mark.parametrize("weapon", [{"type": "spinal-beam"}, fit("pbl", 1)])
def test_5_23_and_6_8_three_for_mass_101_to_150(weapon):
    def is_legal(mass, count):
        return built(weapon | {"count": count}, mass=mass, hull=15).price.legal

    assert [is_legal(100, 3), is_legal(101, 3), is_legal(150, 3), is_legal(150, 4)] == [
        False,
        True,
        True,
        False,
    ]


def test_6_5_each_missile_of_a_salvo_is_halved_and_kills_come_off_the_lock_on():
    """Missiles of 3, 1, 3 and 6 put 2 + 1 + 2 + 3 on armour 4."""
    racks = {
        f"weapons.m{n}": {"like": "missile", "damage": {"dice": 1, "score": n}} for n in (1, 3, 6)
    }
    [replay] = replays(duel(["m3", "m1", "m3", "m6"], rules="continuum", armour=4), racks)
    assert [replay.frames[-1]["ships"][1][key] for key in ("armour", "damage")] == [0, 9]
    two = {"weapons.pds.against_salvos.damage": {"score": 2}, "weapons.salvo-rack.damage.score": 1}
    fought = fight(duel(["salvo-rack"], ["pds"], "continuum", apart=15), two, n=4000)
    assert fought.mean("red.hull_lost") == about((1 + 2 + 3 + 4) / 6, 1.5, 4000)


def test_6_6_a_screen_takes_1_a_level_off_each_antimatter_die():
    shot = odds("amt", 0, screens=2)
    assert (max(shot.distribution), shot.mean) == (3 * 6 - 6, pytest.approx(3 * 10 / 6))


@pytest.mark.parametrize(
    ("weapon", "reaches"),
    [
        ("beam-3", (30, 24)),
        ("heavy-graser-3", (45, 36)),
        ("torpedo", (25, 20)),
        ("torpedo-long", (37.5, 30)),
    ],
)
def test_7_4_stealth_shortens_range(weapon, reaches):
    for level, reach in enumerate(reaches, start=1):
        given = {f"target.stealth_hull_{level}": 1}
        assert (
            odds(weapon, reach, given=given).hit > 0 == odds(weapon, reach + 0.05, given=given).hit
        )


def test_stealth_in_battle_wanes_with_the_hull_and_limits_its_own_fire():
    def shots(apart, side, **red):
        beam = [fit("beam", 3)]
        written = duel(
            beam, [*beam, "stealth-hull-2"], "continuum", apart=apart, course=6, rows=4, **red
        )
        return len(logged(written, "fires", side=side))

    assert [shots(24, "blue"), shots(24.1, "blue"), shots(30, "blue", damage=50)] == [1, 0, 1]
    assert [shots(24, "red"), shots(25, "red"), shots(25, "red", damage=50)] == [1, 0, 1]


@pytest.mark.parametrize(("drift", "strikes"), [(2, 1), (3, 0)])
def test_7_17_a_holofield_and_ecm_3_cut_lock_on_to_2(drift, strikes):
    written = duel(["missile"], ["holofield", fit("ecm", count=3)], "continuum", speed=drift)
    assert len(logged(written, "fires")) == strikes


def test_an_area_screen_is_lent_within_6():
    for y, level in ((15, 2), (15.5, 1)):
        red = [book_ship(at=(0, 9), screens=1), book_ship("area-screen", at=(0, y))]
        assert (
            fight(scenario(book_ship("gun"), red, "continuum"), gun("target.screens"), n=1).mean(
                "red.hull_lost"
            )
            == level
        )


def test_8_10_fighters_kill_on_beam_dice():
    """2, 2, 6, 4, 1 and a re-rolled 3 kill three; 3, 1, 5, 5 kill two."""
    each = odds("fighter-guns", 1, against="fighters").distribution
    assert [each[n] for n in (0, 1, 2)] == pytest.approx([3 / 6, 2 / 6, 1 / 6 * 3 / 6])


def test_10_5_and_13_8_rows_and_crew():
    ship = built(mass=90, hull=27)
    assert (ship.rows, ship.crew_marks) == ((7, 7, 7, 6), (6, 12, 18, 24, 27))
    assert built(rows=3).rows == (8, 8, 8)
    assert [built(rows=n).price.points - built().price.points for n in (3, 5, 6)] == [24, -12, -24]


def test_13_14_the_cruiser_is_294_points():
    guns = [fit("beam", 3, count=2), fit("beam", 2, arcs="all"), fit("beam", 1, count=2)]
    rest = [
        "salvo-launcher",
        fit("magazine", size=3),
        fit("pds", count=2),
        fit("fire-control", count=2),
    ]
    price = built(*guns, *rest, mass=86, hull=26, thrust=4, screens=1).price
    assert (price.fitted_mass, price.points, price.legal) == (86, 294, True)


def test_the_tibet_is_3_points_cheaper_for_its_lighter_screen():
    assert ftsim.check("tibet", rules="continuum").designs["tibet"].price.points == 159


def test_a_group_moves_half_on_its_launch_turn_and_thrust_1_turns_every_other_turn():
    [replay] = replays(duel(["hangar"], rules="continuum", apart=90, turns=2))
    assert [flight["at"][1] for flight in events(replay, "flies")] == [12, 36]
    written = duel([], rules="continuum", turns=3, firer={"thrust": 1, "speed": 2})
    moves = logged(
        written,
        "moves",
        doctrine="def helm(view, ship): return Order(ship.turn_limit, 0)",
        side="blue",
    )
    assert [move["turned"] for move in moves] == [1, 0, 1]
