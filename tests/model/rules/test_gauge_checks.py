"""Mistakes in rules that remember, each with the key and the remedy."""

import pytest

import ftsim
from ftsim.errors import InputError
from tests.engine.battles import fight
from tests.engine.rules.test_gauges import duel, gun

HEAT = "gauges.heat.most = 9\n"
BEAM = "[weapons.beam]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gauges.speed.most = 3", r"gauges\.speed: is a built-in name"),
        ("gauges.beam.most = 3", "name of a weapon"),
        ("gauges.heat.start = 3", r"gauges\.heat\.most: is missing"),
        ('gauges.heat = { most = 3, soaks = "bean" }', 'Did you mean "beam"'),
        (HEAT + 'reactions.a = { at = "turn-over", add = 1 }', r"reactions\.a\.at"),
        (HEAT + 'reactions.a = { at = "hit", add = 1, take = 1 }', "exactly one of"),
        (HEAT + 'reactions.a = { at = "turn-end", add = "taken" }', 'cannot read "taken"'),
        (HEAT + 'reactions.a = { at = "hit", add = "target.mass" }', "Write ship.mass"),
        (HEAT + 'reactions.a = { at = "hit", add = 1, radius = 3 }', "does nothing without damage"),
        ('reactions.a = { at = "hit", add = 1 }', r"reactions\.a\.gauge: is missing"),
        ('orders.dodge = { at = "firing" }', "only in a weapon's orders"),
        ("orders.dodge.costs.fuel = 1", r"costs\.fuel"),
        ("effects.slow.when = 1", "does nothing"),
        ('effects.blind.silences = ["fire-control"]', "no weapon, bay or tag"),
        ('reactions.heals = { at = "turn-end", damage = -1 }', "to restore hull use mend"),
        ('gauges.pool = { most = 1, arcs = ["fore"] }', "without soaks"),
        ('facts = { a = "ship.b", b = 1 }', 'cannot read "ship.b"'),
        (HEAT + BEAM + 'damage.modifier = "heat"', "Write target.heat or firer.heat"),
        (BEAM + 'against_fighters.damage.modifier = "turn"', 'cannot read "turn"'),
        (BEAM + 'damage.modifier = "setting.long"', "cannot read"),
        (BEAM + "strip.width = 1\nblast.radius = 2", "Remove one"),
        ("weapons.fighter-guns.gauges.fuel.most = 1", "no working system"),
        ("damage.armour_arcs.bow = 1", 'no arc "bow"'),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(f'extends = "fleet-book"\n{text}')
    with pytest.raises(InputError, match=rf"(?s)mine\.toml.*{message}"):
        ftsim.check(path)


def test_a_switch_keeps_a_name_that_is_now_a_fact():
    changes = gun("turn + shots") | {"switches.turn": 5, "switches.shots": 2}
    assert fight(duel(["gun"]), changes, n=1).mean("red.hull_lost") == 7


def test_too_many_states_are_refused_with_a_remedy():
    with pytest.raises(InputError, match=r"speed, turned, damage.*coarser steps"):
        fight(duel(["gun"]), gun("target.speed + range * target.damage + target.turned"), n=1)
