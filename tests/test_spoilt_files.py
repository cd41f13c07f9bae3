"""A spoilt file with any of the later keys is refused by name, or else it plays."""

import re
import tomllib

import pytest
import tomli_w
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import ftsim
from ftsim.model.reading.files import DATA, PACKAGE
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.dice.by_hand import EXAMPLES
from tests.model.mangling import mangled, or_refused, some_accepted

FUZZ = settings(max_examples=60, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
ODDITIES = ["d6", "0d0", "9 to 1", "1 to 999", "2d6 - 20", ["1 to 2", "d12"], [[1]], "asteroid"]
ODDITIES += ["ship.damage", "1 / ship.damage", "-1", "turn", {"remove": True}, 1e-9, 250]


def read(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def from_the_manual(page, title):
    text = (PACKAGE.parent / "docs" / page).read_text(encoding="utf-8")
    return tomllib.loads(re.search(f'```toml title="{title}"\n(.*?)```', text, re.DOTALL)[1])


def save(path, written):
    path.write_text(tomli_w.dumps(written), encoding="utf-8")
    return path


def play_twice(path, doctrine="charge"):
    sides = prepare(path).sides
    rows = play(Job(prepare(path, None, dict.fromkeys(sides, doctrine)), 1, 0, 2)).rows
    assert rows[:, 0].tolist() == [0, 1]


def spoilt(*files):
    return st.sampled_from(files).flatmap(lambda good: mangled(good, ODDITIES))


SCENARIOS = ("listening-post", "dust-convoy", "mined-starbase", "thrust-trial", "crossing")


@some_accepted
@FUZZ
@given(
    spoilt(
        *(read(PACKAGE.parent / "scenarios" / f"{name}.toml") for name in SCENARIOS),
        from_the_manual("scenarios.md", "even.toml"),
        from_the_manual("scenarios.md", "uneven.toml"),
        from_the_manual("table.md", "belt.toml"),
    )
)
def test_a_scenario(here, written):
    with or_refused(naming="battle.toml"):
        play_twice(save(here / "battle.toml", written))


REMEMBERING = [
    rules
    for rules in map(read, sorted(EXAMPLES.glob("*.toml")))
    if rules.get("extends") == "fleet-book" and re.search("gauges|orders|reactions", str(rules))
]


@some_accepted
@FUZZ
@given(st.data(), st.sampled_from([*REMEMBERING, from_the_manual("gauges.md", "heat.toml")]))
def test_rules_that_remember(here, data, good):
    own = {**good.get("weapons", {}), **good.get("systems", {})}
    with_class = {name for name in own if own[name].get("classes") or name == "beam"}
    systems = [{"type": name} | ({"class": 1} if name in with_class else {}) for name in own]
    systems += ["fire-control", {"type": "beam", "class": 2}]
    sides = {
        name: {"ships": [{"design": "trial", "at": [0, y], "course": course}]}
        for name, y, course in (("blue", 0, 12), ("red", 9, 6))
    }
    design = {"mass": 60, "hull": 12, "thrust": 4, "systems": systems}
    written = {"rules": "house.toml", "turns": 6, "designs": {"trial": design}, "sides": sides}
    save(here / "house.toml", data.draw(mangled(good, ODDITIES)))
    with or_refused(naming=".toml"):
        play_twice(save(here / "battle.toml", written), "range-keeper")


STUDY = {
    "rules": "ft2",
    "engagements": "club.toml",
    "n": 12,
    "seed": 2,
    "set": {"fire.first": "die"},
}


@pytest.mark.parametrize(
    "good",
    [
        read(DATA / "engagements.toml"),
        from_the_manual("tuning.md", "ai/mixed.toml"),
        STUDY | {"command": "league", "designs": ["frigate", "destroyer"]},
        STUDY | {"command": "price", "items": ["a-battery", "railgun"], "class": 2},
        STUDY | {"command": "design", "mass": "10:40", "without": ["needle-beam"]},
    ],
    ids=["engagements", "mix", "league", "price", "design"],
)
def test_a_file_that_asks_a_question(here, good):
    save(here / "club.toml", {"setups": 2})
    save(here / "wary.toml", from_the_manual("tuning.md", "ai/wary.toml"))
    assert ftsim.check(save(here / "mine.toml", good)).files

    @some_accepted
    @FUZZ
    @given(mangled(good, ODDITIES))
    def check(written):
        with or_refused():
            assert ftsim.check(save(here / "mine.toml", written)).files

    check()
