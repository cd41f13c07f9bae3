"""A variant that mixes doctrines, by lot for each battle and by each ship's role."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ftsim
from tests.engine.battles import _save, about, fight, fit, scenario, ship


def mix(*ways):
    return _save("".join(f'[[mix]]\ndoctrine = "{d}"\nweight = {w}\n' for d, w in ways), ".toml")


def leaves_the_table(blue, doctrine, n=1, **keys):
    """`charge` flies past its enemy and off this short table. `drift` sits still."""
    enemy = {"ships": [ship(at=(50, 6))]}
    written = scenario(blue, enemy, turns=3, table={"width": 100, "height": 6}, **keys)
    return fight(written, n=n, blue=doctrine)


@settings(max_examples=5)
@given(st.integers(1, 9), st.integers(1, 9))
def test_each_way_flies_its_share_of_the_battles(charges, drifts):
    ships = [ship(at=(50, 5.5)), ship(at=(50, 5))]
    fought = leaves_the_table(ships, mix(("charge", charges), ("drift", drifts)), n=4000)
    gone = [fought.tally("blue", at, "fates", "left-the-table") for at in (0, 1)]
    assert gone[0] == gone[1] == about(charges / (charges + drifts), n=4000)


def test_an_event_may_hand_over_to_a_mix():
    event = {"turn": 1, "side": "blue", "doctrine": str(mix(("charge", 1), ("drift", 3)))}
    fought = leaves_the_table(ship(at=(50, 5)), "drift", n=4000, events=[event])
    assert fought.tally("blue", 0, "fates", "left-the-table") == about(0.25, n=4000)


@pytest.mark.parametrize(
    ("role", "flown"),
    [("carriers", 0), ("missile-ships", 1), ("bow-gunners", 2), ("escorts", None)],
)
def test_a_role_has_its_own_doctrine(role, flown):
    arms = ["fighter-bay", "missile", "pulse-torpedo", fit("b-battery")]
    ships = [ship(each, at=(50, 5), mass=40) for each in arms]
    variant = _save(f'doctrine = "drift"\nroles.{role}.doctrine = "charge"', ".toml")
    written = scenario(
        ships, ship(at=(50, 6), mass=4000), turns=6, table={"width": 100, "height": 6}
    )
    fought = fight(written, n=1, blue=variant)
    gone = [at for at in range(4) if fought.tally("blue", at, "fates", "left-the-table")]
    assert gone == ([1, 2, 3] if flown is None else [flown])


def test_a_mix_is_stored_and_replayed(here):
    (here / "both.toml").write_text(mix(("charge", 1), ("turret", 1)).read_text())
    ftsim.run("duel", doctrines=["blue=both.toml", "red=charge"], n=12, out="kept")
    (here / "both.toml").unlink()
    for row in ftsim.rows("kept").iter_rows(named=True):
        assert ftsim.replay("kept", battle=row["battle"]).row.items() <= row.items()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('about = "nothing"\nroles = {}', "doctrine: is missing"),
        ('doctrine = "charge"\n[[mix]]\ndoctrine = "drift"', "stands beside a mix"),
        ('[[mix]]\ndoctrine = "drift"\nweight = 0', "mix[0].weight"),
        ('[[mix]]\ndoctrine = "best"', "not a single doctrine"),
        ('[[mix]]\ndoctrine = "wrong.toml"', "circle"),
        ('[[mix]]\ndoctrine = "mine.py"', "not a doctrine's name"),
        ('[[mix]]\ndoctrine = "turret"\nparameters.nonsense = 1', "mix[0].parameters.nonsense"),
        ('doctrine = "drift"\nroles.carrier.doctrine = "charge"', 'Did you mean "carriers"'),
        ('doctrine = "best"\nparameters.caution = 1', "not a single doctrine"),
        ('[[mix]]\ndoctrine = "drift"\n' * 21, "over 20"),
    ],
)
def test_a_wrong_mix_is_refused_by_file_and_key(cli, here, text, complaint):
    (here / "wrong.toml").write_text(text)
    error = cli("run", "duel", "--doctrine", "wrong.toml", status=2)
    assert "wrong.toml" in error
    assert complaint in error
