"""Starts that are left to chance, and victory points."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ftsim.engine.arena import Arena
from ftsim.engine.terms import Reason
from ftsim.errors import InputError
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between
from ftsim.model.scenario.chance import chance_of
from ftsim.model.scenario.changes import changes_of
from ftsim.model.scenario.loading import load_setup
from tests.engine.battles import TABLE, about, fight, group, logged, match_of, scenario, ship

N = 1000
WIDE = Between(-1000, 1000)


def starts(blue, *fields, **keys):
    """For each battle, these fields of each of blue's ships, which must not have moved."""
    match = match_of(scenario(blue, ship(at=(99, 99)), table=TABLE, **keys))
    arena = Arena(match.setup, match.commission, N)
    arena.play(1, 0, N)
    return [
        [tuple(getattr(each, field) for field in fields) for each in battle.sides[0].ships]
        for battle in arena.battles
    ]


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        *(("d6", 1, 6), ("2D6 + 3", 5, 15), ("4+d6", 5, 10), ("d6-1", 0, 5), ("d6 x 10", 10, 60)),
        *(("4 to 12", 4, 12), ("4-12", 4, 12), ("-8 TO -2", -8, -2), ((4, 12), 4, 12)),
    ],
)
def test_as_players_write_it(text, least, most):
    chance = chance_of(text, WIDE, Place(), int)
    assert (chance.least, chance.most) == (least, most)


@given(st.text("0123456789d+-x. to", max_size=9))
def test_any_text_is_within_its_limits_or_refused(text):
    try:
        chance = chance_of(text, WIDE, Place(), int)
    except InputError:
        return
    assert -1000 <= chance.least <= chance.most <= 1000


def test_dice_are_summed_and_a_range_is_even():
    seen = starts(ship(at=(50, 50), speed="2d6", course="10 to 2"), "speed", "course")
    speeds, courses = (Counter(each) for each in zip(*(own for [own] in seen), strict=True))
    assert speeds[7] / N == about(1 / 6, n=N) and speeds[2] / N == about(1 / 36, n=N)
    assert {key: n / N for key, n in courses.items()} == dict.fromkeys(
        (10, 11, 12, 1, 2), about(0.2, n=N)
    )


@pytest.mark.parametrize(
    ("rolls", "same"),
    [("line", (True, False)), ("side", (True, True)), ("each-ship", (False, False))],
)
def test_who_shares_a_roll(rolls, same):
    line = ship(at=(50, "10 to 90"), rolls=rolls)
    seen = starts([line | {"count": 2}, line], "y")
    assert tuple(all(own[0] == own[at] for own in seen) for at in (1, 2)) == same


def test_a_formation_turns_with_its_rolled_course():
    seen = starts(
        ship(at=(50, 50), count=2, formation="astern", course="d2 x 3"), "course", "x", "y"
    )
    assert {own[1] for own in seen} == {(3, 47, 50), (6, 50, 53)}


def test_entry_along_an_edge():
    line = ship(count=3, spacing=10, edge=["south", "east"], within=4)
    del line["at"]
    seen = starts(line, "course", "x", "y")
    south = [own[1] for own in seen if own[1][0] == 12]
    east = [own[1] for own in seen if own[1][0] == 9]
    assert len(south) / N == about(0.5, n=N) and len(south) + len(east) == N
    assert all(10 <= x <= 90 and y <= 4 for _, x, y in south)
    assert all(x >= 96 and 10 <= y <= 90 for _, x, y in east)
    assert min(x for _, x, _ in south) < 13 and max(x for _, x, _ in south) > 87


def test_a_station_starts_on_any_one_rock():
    post = ship(on="asteroid", kind="station", thrust=0)
    del post["at"]
    rocks = [{"kind": "asteroid", "at": [x, 9], "radius": 1} for x in (20, 60)]
    assert {own for [own] in starts(post, "x", "y", terrain=rocks)} == {(20, 9), (60, 9)}


def test_a_ship_arrives_on_the_turn_that_it_rolled():
    fought = fight(scenario(ship(arrives="d6"), ship(at=(90, 0)), turns=4))
    assert fought.mean("unit_turns") == about(4 + (4 + 3 + 2 + 1) / 6, 1.5)


def test_the_entry_speed_limit():
    seen = starts(ship(speed="d6"), "speed", entry_speed_limit=2)
    assert seen.count([(2,)]) / N == about(5 / 6, n=N)
    match = match_of(scenario(ship(speed=9), ship(), entry_speed_limit=2))
    assert match.setup.notes == ["entry_speed_limit slows ships of blue to 2."]


def limited(speed, doctrine="drift", **keys):
    blue = {"ships": [ship(at=(50, 10), speed=speed)], "goal": {"exit": "north", "speed_limit": 10}}
    return scenario(blue | {"doctrine": doctrine}, ship(), turns=12, table=TABLE, **keys)


@pytest.mark.parametrize(("speed", "fate"), [(10, "exited"), (11, "left-the-table")])
def test_an_exit_counts_only_within_its_speed_limit(speed, fate):
    assert logged(limited(speed), "leaves")[0]["fate"] == fate


@pytest.mark.parametrize("rules", ["ft2", "ft2+vector"])
@pytest.mark.parametrize("doctrine", ["runner", "range-keeper"])
def test_runners_brake_for_it(doctrine, rules):
    assert fight(limited(16, doctrine, rules=rules), n=20).wins("blue") == 1


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"speed": "fast"}, "a range such as"),
        ({"speed": "2d6 1"}, "a range such as"),
        ({"speed": "2d6 +"}, "a range such as"),
        ({"at": ["1 to 2", 10], "count": 9, "spacing": 20}, "smaller spacing"),
        ({"jumps_in": True, "lost": ["ftl"]}, "needs FTL"),
        ({"speed": "12 to 4"}, "least first"),
        ({"speed": "d6 - 3"}, "can come to -2"),
        ({"course": "3d6"}, "can come to 18"),
        ({"arrives": "d6 + 3"}, "after the last turn"),
        ({"at": ["50 to 120", 4]}, "off the table"),
        ({"edge": "south"}, "takes the place of at"),
        ({"within": 4}, "goes with an edge"),
        ({"victory_points": 4}, "count only towards a score"),
    ],
)
def test_a_bad_start_is_refused(keys, says):
    with pytest.raises(InputError, match=says):
        match_of(scenario(ship(**keys), ship(), table=TABLE))


def scores(written, n=1):
    fought = fight(written, n=n)
    return fought, [fought.tally(side, "", "score") for side in ("blue", "red")]


def test_the_scoring_of_uneven_fights():
    """Value kept, plus the enemy's value lost, over the side's own starting value."""
    kept = {"intact": 1, "damaged": 0.75, "fled_damaged": 0.5, "fled": 0.25}
    taken = {state: 1 - share for state, share in kept.items()} | {"lost": 1}
    score = {"own": kept, "enemy": taken, "as_share": True}
    flees = {"at": (9, 99), "speed": 5}
    ships = [
        ship(victory_points=100),
        ship(victory_points=200, damage=1),
        ship(victory_points=400, damage=1, **flees),
        ship(victory_points=800, **flees),
        ship(victory_points=500, name="Doomed"),
    ]
    blow = {"turn": 1, "side": "blue", "ships": ["Doomed"], "damage": 99}
    red = {"ships": [ship(victory_points=1000)], "score": score}
    fought, found = scores(
        scenario({"ships": ships, "score": score}, red, table=TABLE, events=[blow])
    )
    assert found == pytest.approx([650 / 2000, (1000 + 1350) / 1000])
    assert fought.verdict() == ("red", Reason.SCORE, 1)


def test_a_crossing_goes_on_until_the_last_ship_is_across_and_needs_a_working_drive():
    ships = [
        ship(at=(9, 99), speed=5, victory_points=1),
        ship(at=(9, 88), speed=5, victory_points=2),
        ship(at=(9, 99), speed=5, victory_points=4, lost=["drive", "drive"], mass=4),
    ]
    blue = {"ships": ships, "goal": {"exit": "north"}}
    blue["score"] = {"own": {"across": 1, "across_crippled": 0}}
    red = {"ships": [ship()], "score": {"enemy": {"across_crippled": 1}}}
    fought, found = scores(scenario(blue, red, turns=9, table=TABLE))
    assert (found, fought.verdict()) == ([3, 4], ("red", Reason.SCORE, 3))


def test_a_kill_by_fighters_can_count_double():
    score = {"enemy": {"lost": 1, "lost_to_fighters": 2}}
    red = {"ships": [ship(mass=2, at=(0, 5), victory_points=10)], "score": score}
    _, (found, _) = scores(scenario(group((0, 0)) | {"score": score}, red), n=N)
    assert found == about(20 * (1 - 0.5**6), 2.5, N)


@pytest.mark.parametrize(("state", "winner"), [("fled", "blue"), ("intact", "red")])
def test_a_fleet_that_breaks_has_fled_and_can_still_have_the_higher_score(state, winner):
    ships = [ship(name="Doomed", victory_points=1), ship(victory_points=9)]
    blue = {"ships": ships, "goal": {"breaks_at": 0.5}, "score": {"own": {state: 1}}}
    red = {"ships": [ship()], "score": {"enemy": {"lost": 1}}}
    blow = {"turn": 2, "side": "blue", "ships": ["Doomed"], "damage": 99}
    fought, _ = scores(scenario(blue, red, turns=9, events=[blow]))
    assert fought.verdict() == (winner, Reason.SCORE, 2)


@pytest.mark.parametrize(
    ("blue", "says"),
    [({}, "Give each side a score"), ({"score": {"own": {"across": 1}}}, "needs a line to cross")],
)
def test_a_bad_score_is_refused(blue, says):
    with pytest.raises(InputError, match=says):
        match_of(scenario({"ships": [ship()], **blue}, {"ships": [ship()], "score": {}}))


@pytest.mark.parametrize(
    ("keys", "is_noted"), [({}, False), ({"arrives": "d2"}, True), ({"jumps_in": True}, True)]
)
def test_damage_that_comes_before_its_ship_is_noted(keys, is_noted):
    written = scenario(ship(**keys), ship(), events=[{"turn": 1, "side": "blue", "damage": 1}])
    assert any("still to arrive" in note for note in match_of(written).setup.notes) == is_noted


def test_a_fleet_that_a_budget_enlarges_keeps_its_spacing(here):
    design = "mass = 10\nthrust = 2\n"
    (here / "fleet.toml").write_text(f"[designs.one]\n{design}[designs.two]\n{design}")
    (here / "battle.toml").write_text("""
        sides.blue.ships = [{ fleet = "fleet.toml", at = [0, 0], spacing = 2 }]
        sides.red.ships = [{ design = "frigate", at = [0, 50] }]
    """)
    price = load_setup("battle.toml").forces[0].points
    blue, _ = load_setup(
        "battle.toml", changes_of(settings={"sides.blue.budget": 2 * price})
    ).forces
    assert [each.x for each in blue.ships] == [-3, -1, 1, 3]
