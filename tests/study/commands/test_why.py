"""--why, and the sentences and notes that keep an answer from being misread."""

import pytest
import tomli_w

import ftsim
from ftsim.output.figures import figure
from ftsim.study.question.sharing import shared, unpacked
from ftsim.study.question.spec import make_study
from tests.engine.battles import fit, hulk, scenario, ship

QUICK = {"doctrines": "charge", "n": 20}


@pytest.fixture
def gallery(here):
    """One A battery, and a hulk that lies still for two turns."""
    written = scenario(ship(fit("a-battery", arcs=["fore"])), hulk(at=(0, 10)), turns=2)
    (here / "gallery.toml").write_text(tomli_w.dumps(written), encoding="utf-8")
    return "gallery.toml"


def test_each_case_has_its_shots_range_and_damage(gallery):
    found = ftsim.sweep(gallery, {"sides.red.ships[0].at[1]": [10, 30, 50]}, n=500, why=True)
    rows = found.table()
    assert [(row["shots"], row["median_range"]) for row in rows] == [(2, 10), (2, 30), (0, None)]
    # Three dice and then one, at 2/3 a die.
    assert [row["enemy_damage_taken"] for row in rows] == pytest.approx([4, 4 / 3, 0], abs=0.4)
    assert "shots" not in ftsim.sweep(gallery, {"turns": [1, 2]}, n=5).table()[0]


def test_as_written_can_stand_beside_values_of_one_key(gallery, cli):
    variants = ["--variant", "As written", "--variant", "turns=1", "--variant", "turns=3"]
    words = ["compare", gallery, *variants, "-n", 5, "--why"]
    cases = cli(*words, "--json")["cases"]
    assert [case["result"]["happenings"]["blue"]["shots"] for case in cases] == [2, 1, 3]
    assert "What happened to blue" in cli(*words, "--out", "kept")
    repeat = shared(make_study("compare", gallery, {"variants": variants[1::2], "why": True}), [])
    assert "--variant 'as written'" in repeat["command_line"].replace('"', "'")
    assert repeat["command_line"].endswith("--why")


def test_a_change_of_mass_alone_points_to_price():
    found = ftsim.compare("duel", set={"weapons.a-battery.mass": 4}, **QUICK)
    assert "whatever they weigh or cost: ftsim price" in found.verdict


def test_price_says_when_the_stock_ships_share_the_change(here):
    (here / "few.toml").write_text(
        'fields.ft2 = { opponents = ["frigate"], hulls = ["destroyer"] }'
    )
    asked = {"engagements": "few.toml", "doctrines": "charge", "n": 4}
    changed = ftsim.price("b-battery", set={"weapons.b-battery.mass": 1}, **asked)
    assert "The stock ships have the changed b-battery too" in changed.verdict
    copy = {"weapons.new.like": "b-battery", "weapons.new.mass": 1}
    assert "stock ships have" not in ftsim.price("new", set=copy, **asked).verdict


def test_balance_accounts_for_all_that_it_was_given():
    lines = [{"design": "frigate", "budget": 300, "at": [40, 60], "course": 6}]
    lines += [{"design": "battleship", "budget": 20, "at": [50, 60], "course": 6}]
    found = ftsim.balance(
        "duel", ["turns=10:20:5"], set={"sides.red.ships": lines[:1]}, budget=900, **QUICK
    )
    assert any("takes no step" in note for note in found.notes)
    assert "--budget gives way to the budgets of red's own lines." in found.notes
    notes = ftsim.run("duel", set={"sides.red.ships": lines}, **QUICK).notes
    assert "The budget of red's line of battleship buys no ship, so it is left out." in notes


def test_an_even_budget_comes_with_the_other_sides_points():
    found = ftsim.balance(
        "duel",
        ["sides.red.budget=238:900"],
        set={"sides.blue.budget": 476},
        doctrines="charge",
        n=100,
    )
    assert "against blue's 476 points" in found.verdict
    assert figure(999.7) == "1000"


def test_options_given_to_a_report_leave_its_others_alone(here):
    asked = {"set": ["turns=5"], "doctrines": ["blue=charge", "red=drift"], "n": 7}
    code = shared(make_study("run", "duel", asked), [])["code"]
    given = {"set": ["table.width=90"], "doctrines": ["blue=turret"], "precision": "5%"}
    with unpacked(code, given) as study:
        assert dict(study.set) == {"turns": 5, "table.width": 90}
        assert (study.doctrines, study.n) == (("red=drift", "blue=turret"), None)


def test_a_stored_command_keeps_variants_that_no_option_can_give(here):
    found = ftsim.compare(
        "duel", variants=[{"rules": "ft2"}, {"rules": "ft3-alt"}], out="kept", **QUICK
    )
    next((here / "kept" / "rows").rglob("*.parquet")).unlink()
    with pytest.raises(ftsim.InputError, match="repeat: ftsim rerun ftsim1-") as error:
        ftsim.rows("kept")
    code = str(error.value).split("ftsim rerun ")[1].split()[0]
    assert ftsim.rerun(code, out="kept").table() == found.table()


def test_a_battle_flown_by_a_users_own_best_replays(here):
    (here / "ai").mkdir()
    (here / "ai" / "best.toml").write_text('doctrine = "charge"')
    ftsim.run("duel", n=3, out="kept")
    assert ftsim.replay("kept", battle=1).error is None


def test_a_named_scenario_is_listed_in_full(cli):
    assert 'design = "courier"' in cli("list", "scenarios", "blockade")


def test_a_league_says_when_no_entrant_carries_a_changed_weapon():
    changes = {"weapons.railgun.mass": 2, "weapons.b-battery.points": 12}
    notes = ftsim.league("frigate", "destroyer", set=changes, **QUICK).notes
    assert [note for note in notes if "touches nothing" in note] == [
        "--set weapons.railgun.mass=2 touches nothing here: no ship carries it."
    ]


def test_a_side_that_best_flew_in_one_case_is_not_said_to_be_flown_otherwise():
    variants = [{"doctrines": {"blue": blue, "red": "drift"}} for blue in ("charge", "best")]
    found = ftsim.compare("duel", variants=variants, n=5)
    assert "blue flown by charge or best and red flown by drift" in found.verdict
