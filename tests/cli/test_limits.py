"""Input that cannot be meant, or is past a limit, is refused before any battle."""

import tracemalloc

import pytest

import ftsim
from ftsim.output.shell import for_windows
from ftsim.play import workers
from tests.known import COURIER

pytestmark = pytest.mark.usefixtures("faults")


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("repair.chance=17", "repair.chance: comes to 17, but must be at most 1"),
        ("repair.chance=parties / 1.5", "with 2 on a job"),
        ("repair.chance=[0.5, -1]", "must be at least 0"),
        ("victory.lead=3", "must be at most 1"),
        ("fighters.lost_per_missile_killed=2", "must be at most 1"),
        ("weapons.a-battery.points=-50", "points: comes to -50, but must be at least 0"),
        ("weapons.a-battery.points=1 - 9 * arcs", "must be at least 0"),
        ("weapons.railgun.mass=-1", "must be at least 0"),
        ("systems.fire-control.points=-1", "must be at least 0"),
        ("construction.points.hull=-99 * mass", "no ship can cost under 0"),
        ("weapons.pulse-torpedo.hit={ percent = 150 }", "must be at most 100"),
    ],
)
def test_chances_and_prices(cli, setting, said):
    assert said in cli("run", "duel", "--set", setting, status=2)


def test_a_chance_may_be_written_in_per_cent():
    one, other = (ftsim.run("duel", set={"repair.chance": c}, n=50) for c in ("40%", 0.4))
    assert one.sides == other.sides


def test_points_are_counted_up_to_their_limit(cli):
    words = ["run", "duel", "--rules", "dear.toml", "-n", 50]
    assert "the limit for a side" in cli(*words, "--set", "sides.blue.ships[0].count=3", status=2)
    blue = cli(*words, "--json")["sides"]["blue"]
    assert blue["points_lost"] == pytest.approx(blue["ships_lost"] * blue["points"])
    assert blue["points_lost"] > 1e8


@pytest.mark.parametrize(
    "changes",
    [[], ["sides.runner.goal.exit=north", "table={width=9, height=300}", "designs.boat.thrust=0"]],
)
def test_an_exit_that_no_ship_can_make(cli, changes):
    words = [word for change in changes for word in ("--set", change)]
    assert "no ship can make that exit" in cli("check", "no-ftl-exit.toml", *words, status=2)


def test_a_precision_without_its_sign_is_asked_about(cli):
    assert 'mean "0.1%" or "10%"' in cli("run", "duel", "--precision", "0.1", status=2)


def test_battles_that_are_only_asked_for_take_no_memory(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    ftsim.compare(COURIER, rules=["ft2", "ft3-alt"], n=1)
    monkeypatch.setattr(workers.Meter, "advance", stop)
    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ftsim.compare(COURIER, rules=["ft2", "ft3-alt"], n=10**9)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"results\duel-1a2b", r"results\duel-1a2b"),
        ("sides.red.ships[0].count=1,2", '"sides.red.ships[0].count=1,2"'),
        ("turns=3;table={width = 9}", '"turns=3;table={width = 9}"'),
        ("Tom's fleet.toml", '"Tom\'s fleet.toml"'),
        ("$(rm x)'s.toml", "'$(rm x)''s.toml'"),
        ("my results\\", '"my results\\\\"'),
        ("@all", '"@all"'),
    ],
)
def test_words_are_quoted_for_powershell(word, quoted):
    assert for_windows(word) == quoted
