"""A rule file means the same however it is spelt, and nothing in it is passed over in silence."""

import pytest

import ftsim
from ftsim.errors import InputError
from ftsim.model.rules.stacking import load_rules
from ftsim.model.scenario.changes import changes_of, rule_settings
from ftsim.model.scenario.effect import in_play
from ftsim.model.scenario.loading import load_setup
from tests.engine.battles import about, fight, fit, scenario, ship


@pytest.fixture
def rules(here):
    def load(text, base="ft2"):
        (here / "mine.toml").write_text(text, encoding="utf-8")
        return load_rules(f"{base}+mine.toml")

    return load


def duel(*settings):
    return load_setup("duel", changes_of("mine.toml", settings=settings))


def test_hull_is_the_boxes_where_designs_state_none(rules):
    rules('gauges.shield = { most = "ship.hull", soaks = ["all"] }')
    [gauge] = duel().builds[0].gauges
    assert gauge.most == 16  # half of a heavy cruiser's mass


def test_a_check_modifier_can_count_systems():
    """A 6 loses a system, and three batteries add 3. It needs one of two controls."""
    guns = fit("b-battery", arcs=["fore"], count=3)
    written = scenario(ship(guns), ship(at=(0, 20)))
    written |= {"events": [{"turn": 1, "side": "blue", "damage": 5}]}
    changes = {"weapons.b-battery.check_modifier": "count.b_battery"}
    assert fight(written, changes).shots("blue", "b-battery") == about(3 * 2 / 6 * 35 / 36, 0.82)


@pytest.mark.parametrize("share", ["half", "ceil(damage/2)", "CEIL( damage / 2 )"])
def test_half_through_armour_however_it_is_spelt(rules, share):
    found = rules(f'weapons.pulse-torpedo.armour = "{share}"', "fleet-book")
    assert found.weapons["pulse-torpedo"].route == "next"


def test_a_switch_may_have_class_in_its_name(rules):
    rules('switches.class_bonus = 2\nweapons.c-battery.damage.dice = "class_bonus"')
    assert ftsim.odds("c-battery", "mine.toml", range=6).curves[0].shots[6].mean * 3 == 4


def test_a_switch_can_open_the_section_of_another(rules):
    text = "switches = { a = true, b = false }\nwhen.a.switches.b = true\n"
    assert rules(text + "when.b.movement.rolling = true").movement.rolling
    with pytest.raises(InputError, match="switch each other on and off"):
        rules("switches.a = true\nwhen.a.switches.a = false")


def test_removing_what_is_not_there_is_refused(rules):
    assert "a-battery" not in rules("weapons.a-battery.remove = true").weapons
    with pytest.raises(InputError, match=r'mine.toml: weapons.a-batery: .* mean "a-battery"'):
        rules("weapons.a-batery.remove = true")
    with pytest.raises(InputError, match="is not there to remove"):
        load_rules("ft2", rule_settings(["modifiers.nope.remove=true"]))


def test_a_removal_is_checked_though_a_group_is_left_out():
    removal = rule_settings(["modifiers.size.remove=true"])
    assert "size" not in load_rules("ft3-alt~size-modifier", removal).modifiers
    with pytest.raises(InputError, match="is not there to remove"):
        load_rules("ft3-alt~size-modifier", rule_settings(["modifiers.nope.remove=true"]))


def test_a_rule_set_is_named_without_its_ending_in_any_case(here):
    (here / "House.TOML").write_text('extends = "ft2"', encoding="utf-8")
    assert load_rules("House.TOML").name == "House"


def test_a_section_under_a_rule_set_counts_only_on_top_of_it(rules):
    text = "under.ft3-alt.weapons.a-battery.mass = 9"
    masses = [rules(text, base).weapons["a-battery"].mass.says("9") for base in ("ft2", "ft3-alt")]
    assert masses == [False, True]


def test_a_switch_that_only_an_order_reads_is_in_play(rules):
    rules(
        'switches.allowed = 1\norders.boost = { when = "allowed" }\n'
        'effects.boost = { thrust = "2 * boost" }'
    )
    assert in_play(duel()) != in_play(duel("switches.allowed=0"))
    holding = [duel(f"sides.blue.goal.hold_out={value}") for value in ("true", "1")]
    assert in_play(holding[0]) != in_play(holding[1])


def test_a_scenario_can_lose_its_table():
    assert load_setup("blockade").scenario.table is not None
    assert (
        load_setup("fleet-action", changes_of(settings=["table.remove=true"])).scenario.table
        is None
    )
    with pytest.raises(InputError, match="--set: terrain: is not in the scenario"):
        load_setup("duel", changes_of(settings=["terrain.remove=true"]))


def test_odds_caps_a_blast_under_vector_movement_as_the_engine_does():
    means = [
        ftsim.odds("plasma-bolt-launcher-1", rules, range=5).curves[0].shots[5].mean
        for rules in ("fleet-book", "fleet-book+vector")
    ]
    assert means == [3.5, 0]


def test_odds_refuses_a_class_or_setting_given_twice():
    with pytest.raises(InputError, match="--class: beam-2 names its class already"):
        ftsim.odds("beam-2", "fleet-book", class_=3)
    with pytest.raises(InputError, match="--setting: pulser-long names its setting already"):
        ftsim.odds("pulser-long", "fleet-book", setting="close")
