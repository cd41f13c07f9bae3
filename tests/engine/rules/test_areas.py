"""Blasts, strips and markers."""

import pytest

from tests.engine.battles import (
    about,
    book_ship,
    fight,
    fit,
    logged,
    replays,
    scenario,
    script,
)
from tests.engine.rules.test_gauges import N, duel, gun

BOLT = "weapons.plasma-bolt-launcher"


def damages(blue, red, changes, rules="fleet-book", **keys):
    [replay] = replays(scenario(blue, red, rules, **keys), changes)
    return [ship["damage"] for ship in replay.frames[-1]["ships"]]


def ships(*places):
    return [book_ship(at=at, rows=1) for at in places]


def test_a_bolt_bursts_on_every_ship_within_6_and_skips_a_turn():
    blue = [book_ship(fit("plasma-bolt-launcher", 3)), *ships((6, 12))]
    red, sure = ships((0, 12), (0, 18), (0, 18.1)), {f"{BOLT}.damage.score": 1}
    assert damages(blue, red, sure) == [0, 3, 3, 3, 0]
    assert damages(blue, red, sure, turns=2) == [0, 3, 3, 3, 0]
    assert damages(blue, red, sure, turns=3) == [0, 6, 6, 6, 0]
    assert damages(blue, red, sure | {f"{BOLT}.blast.spares_friends": True}) == [0, 0, 3, 3, 0]
    assert damages(blue, red, sure, "fleet-book+vector") == [0, 0, 3, 0, 0]


def test_each_victim_has_its_own_dice_and_its_screens_cancel_the_highest():
    red = [
        book_ship(at=(at, 12), screens=screens, rows=1) for at, screens in enumerate((0, 0, 1, 2))
    ]
    written = scenario(book_ship(fit("plasma-bolt-launcher", 1)), red, "fleet-book")
    fought = fight(written, n=N)
    for at, mean in enumerate((7 / 2, 7 / 2, 5 / 2, 5 / 3)):
        assert fought.tally("red", at, "damage") == about(mean, 1.8, N)
    assert any(
        a != b
        for _, a, b, *_ in (
            [s["damage"] for s in r.frames[-1]["ships"]] for r in replays(written, n=9)
        )
    )


def test_point_defence_in_the_burst_or_guarding_it_weakens_a_bolt_for_all():
    sure = {f"{BOLT}.damage.score": 1, "weapons.pds.against_blasts.damage.faces": [1] * 6}
    blue = book_ship(fit("plasma-bolt-launcher", 6))

    def with_escort(y, *systems):
        red = [
            *ships((0, 12), (0, 17)),
            book_ship(fit("pds", count=2), *systems, at=(0, y), rows=1),
        ]
        return damages(blue, red, sure)[1:]

    assert with_escort(18) == [4, 4, 4]
    assert with_escort(22) == [6, 6, 0]
    assert with_escort(22, "adfc") == [4, 4, 0]
    assert with_escort(24, "adfc") == [6, 6, 0]


def test_a_burst_kills_d6_fighters_a_point():
    red = {"ships": ships((0, 12)), "fighters": [{"at": [0, 14]}]}
    still = script("def fly_fighters(view, group): pass")
    written = scenario(book_ship(fit("plasma-bolt-launcher", 1)), red, "fleet-book")
    fought = fight(written, n=600, red=still)
    assert fought.tally("blue", "plasma-bolt-launcher-1", "kills") == about(3.5, 1.8, 600)


def test_a_pulser_defends_only_in_its_arcs():
    for course, shots in ((6, 1), (12, 0)):
        pulser = fit("pulser", arcs="FP/F/FS", setting="close")
        blue = {"ships": ships((900, 900)), "fighters": [{"at": [0, 0]}]}
        written = scenario(blue, book_ship(pulser, at=(0, 20), course=course), "fleet-book")
        assert len(logged(written, "fires", phase="point-defence")) == shots


def test_the_default_places_no_bolt_on_its_own_ships():
    def launches(*friends):
        blue = [book_ship(fit("plasma-bolt-launcher", 2)), *ships(*friends)]
        written = scenario(blue, ships((0, 20)), "fleet-book")
        return len(
            logged(written, "launches", doctrine="launch_missiles = default_launch_missiles")
        )

    assert (launches(), launches((0, 24), (0, 17))) == (1, 0)


def test_a_strip_hits_friend_and_foe_along_its_whole_length():
    blue = [book_ship("gun"), *ships((1, 4), (0, -1))]
    red = ships((0, 9), (-1, 50), (1.1, 30), (0, 51))
    assert damages(blue, red, gun(2, strip={"width": 2})) == [0, 2, 0, 2, 2, 0, 0]


def test_a_guns_blast_fades_from_its_target():
    blast = {"radius": 3, "strength": 3, "fades": 1}
    red = ships((0, 9), (0, 10), (0, 11), (0, 11.5), (0, 12.5))
    assert damages(book_ship("gun"), red, gun(1, blast=blast)) == [0, 3, 3, 2, 1, 0]


def test_a_spinal_mount_aims_within_15_degrees_and_then_costs_a_turn():
    def shots(x):
        written = scenario(book_ship("spinal-beam"), ships((x, 20)), "continuum", 3)
        return [shot["turn"] for shot in logged(written, "fires")]

    assert (shots(5.3), shots(5.4)) == ([1, 3], [])
    [replay] = replays(duel(["spinal-beam"], rules="continuum", turns=2))
    assert [frame["ships"][0]["thrust"] for frame in replay.frames] == [4, 0, 4]


def test_a_point_defence_hit_takes_a_die_and_a_unit_off_an_antimatter_torpedo():
    sure = {"weapons.amt.damage.score": 1, "weapons.pds.against_missiles.damage.faces": [1] * 6}
    red = [book_ship("pds", at=(0, 15), rows=1), *ships((0, 17), (0, 18))]
    assert damages(book_ship("amt"), red, sure, "continuum") == [0, 2, 1, 0]


@pytest.mark.parametrize(("apart", "chance"), [(6, 5 / 6), (6.5, 4 / 6), (18, 3 / 6)])
def test_rockets_roll_to_hit_at_launch(apart, chance):
    fought = fight(duel(["rocket-pod"], rules="continuum", apart=apart, speed=20), n=N)
    assert fought.mean("red.hull_lost") == about(2 * chance * 2, 1.8, N)
