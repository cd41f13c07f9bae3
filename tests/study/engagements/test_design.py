from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ftsim
from ftsim.model.rules.stacking import load_rules
from ftsim.model.ships.catalogue import stock_designs
from ftsim.study.designing.breeding import Breeder
from ftsim.study.designing.drawing_office import DrawingOffice
from tests.study.engagements.small import QUICK, WORDS

SHORT = {"generations": 2, "n": 60, "mass": "10:40", **QUICK}


def test_a_planted_bargain_is_found_and_written_as_a_legal_design():
    found = ftsim.design(rules="bargain.toml", out="ships/best.toml", **SHORT)
    name, best = next(iter(found.designs.items()))
    assert "plum" in best.about and best.score > 0.8
    written = ftsim.check("ships/best.toml").designs
    assert list(written) == list(found.designs)
    assert all(built.price.legal and 10 <= built.design.mass <= 40 for built in written.values())
    assert written[name].price.points_with_fighters == best.points
    assert any("plum" in trait for trait in found.in_common)


def test_an_answer_to_the_winner_is_sought():
    """Screens are free, and one gun is deadly to them though useless against the opponents."""
    Path("lock.toml").write_text(
        'extends = "ft2"\nconstruction.points.screens = 0\nconstruction.mass.screens = 0\n'
        '[weapons.key]\nmass = 1\npoints = 3\nrange = 40\ndamage.score = "9 * (target.screens > 1)"'
    )
    found = ftsim.design(rules="lock.toml", **SHORT)
    assert "screens" in found.designs["design-a"].about
    assert "design-a" in found.designs["answer-a"].beats
    assert found.dominant != "design-a"


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["ft2", "ft3-alt", "fleet-book"]), st.integers(0, 999), st.integers(8, 90))
def test_whatever_is_bred_is_legal_and_keeps_to_the_brief(name, seed, least):
    rules = load_rules(name)
    office = DrawingOffice(rules, (least, 2 * least), ["screens", "torpedo", "needle-beam"])
    breeder = Breeder(office, Random(seed))
    stock = [d for d in stock_designs(rules.edition).values() if d.kind == "warship"][::7]
    plans = [plan for plan in breeder.founders(stock) if office.built(plan)]
    for _ in range(30):
        if built := office.built(child := breeder.child(plans[-5:])):
            plans.append(child)
            assert built.price.legal and least <= built.design.mass <= 2 * least
            assert built.design.screens == 0
            assert not {"pulse-torpedo", "needle-beam"} & {mount.type for mount in built.mounts}


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["--mass", "40:10"], '"10:40"'),
        (["--mass", "heavy"], '"20:60"'),
        (["--mass", "1:1"], "No legal, armed design"),
        (["--without", "a-batery"], 'Did you mean "a-battery"?'),
        (["--without", "all", "--without", "fighter-bay"], "leaves no weapon"),
        (["--out", "twins.toml"], "--overwrite"),
        (["frigate"], "is not a study file"),
    ],
)
def test_a_mistake_is_named(cli, words, says):
    assert says in cli("design", *words, *WORDS, status=2)
