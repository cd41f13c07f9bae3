import re
from pathlib import Path

import numpy as np
import pytest

import ftsim
from ftsim.study.stats.even_odds import expected, fit_evens
from tests.study.engagements.small import QUICK, WORDS


def test_prices_that_are_known():
    names = ("b-battery", "copy", "double", "worse")
    found = ftsim.price(*names, rules="guns.toml", n=2500, **QUICK).items
    original = found["b-battery"].fair
    assert (found["b-battery"].listed, found["copy"].listed) == (9, 70)
    assert found["copy"].fair == pytest.approx(original, rel=0.05)
    assert found["double"].fair == pytest.approx(2 * original, rel=0.15)
    assert found["worse"].high < found["b-battery"].low


def test_the_weapon_that_arms_a_hull_already_is_fair_at_its_listed_price():
    """A super-destroyer has nothing but B batteries, so rearming it with them changes nothing."""
    Path("one.toml").write_text(
        'fields.ft2 = { hulls = ["super-destroyer"], opponents = ["frigate"] }'
    )
    found = ftsim.price("b-battery", **QUICK | {"engagements": "one.toml"}, n=4000)
    assert found.items["b-battery"].fair == pytest.approx(9, abs=1)


def test_it_says_when_no_price_will_do():
    found = ftsim.price("brick", "dud", "ortillery", rules="guns.toml", n=500, **QUICK)
    assert [item.trouble for item in found.items.values()] == ["mass", "useless", "useless"]
    assert found.verdict.startswith("No price will do for brick: its mass of 3 is the trouble")


def test_the_overlay_has_the_fair_prices(cli):
    words = (
        "price",
        "beam-2",
        "beam-3",
        "pulse-torpedo",
        "--rules",
        "fleet-book",
        *WORDS,
        "-n",
        40,
    )
    items = cli(*words, "--overlay", "fair.toml", "--json")["items"]
    again = cli(*words[:4], "beam-1", "--rules", "fleet-book+fair.toml", *WORDS, "-n", 1, "--json")
    for name, item in items.items():
        wanted = item["listed"] if item["trouble"] else max(0, round(item["fair"]))
        assert again["items"][name]["listed"] == wanted
    assert again["items"]["beam-1"]["listed"] == 3
    assert "--overwrite" in cli(*words, "--overlay", "fair.toml", status=2)


@pytest.mark.parametrize("rules", ["ft2", "fleet-book"])
def test_an_audit_accounts_for_every_item(cli, rules):
    Path("one.toml").write_text(
        "setups = 1\nturns = 4\n"
        'fields.ft2 = { hulls = ["battleship"], opponents = ["battleship"] }\n'
        'fields.fleet-book = { hulls = ["tibet"], opponents = ["tibet"] }'
    )
    words = ("--rules", rules, "--engagements", "one.toml", "--doctrine", "charge", "-n", 1)
    found = cli("price", *words, "--json", "--chart", "audit.svg")
    named = " ".join([*found["items"], *found["notes"]])
    for weapon in ("pulse-torpedo", "missile", "fire-control", "scattergun"):
        assert weapon in named
    counts = re.findall(r"(\d+) (?:is|are) ", found["verdict"])
    assert sum(map(int, counts)) == len(found["items"])
    assert "listed" in Path("audit.svg").read_text()


def test_under_best_the_spread_covers_hulls_opponents_and_flying(cli):
    found = cli("price", "a-battery", "--engagements", "small.toml", "-n", 30, "--json")
    item = found["items"]["a-battery"]
    parts = [[*item[key].values()] for key in ("by_hull", "by_opponent", "by_flying")]
    assert [len(each) for each in parts] == [2, 2, 5]
    assert item["spread"] == [min(map(min, parts)), max(map(max, parts))]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["a-batery"], 'Did you mean "a-battery"?'),
        (["screens"], "ftsim league"),
        (["railgun", "--class", "7"], "railgun has no class 7"),
        (["a-battery", "--class", "2"], "none of these"),
        (["needle", "--set", "weapons.needle-beam.mass=90"], "No standard hull has room"),
    ],
)
def test_a_mistake_is_named(cli, words, says):
    assert says in cli("price", *words, status=2)


def test_even_odds_are_found_and_their_errors_are_honest():
    luck, fights = np.random.default_rng(0), np.repeat(np.arange(400), 6)
    truth = luck.normal(0, 0.4, 400)
    tried = truth[fights] + luck.normal(0, 0.15, len(fights))
    scores = luck.binomial(30, expected(9 * (tried - truth[fights]))) / 30
    fit = fit_evens(fights, tried, scores, np.full(len(fights), 30.0), np.zeros(400))
    assert fit.slope == pytest.approx(9, rel=0.15)
    assert 0.9 < np.mean(np.abs(fit.even - truth) < 1.96 * fit.errors) < 0.995
