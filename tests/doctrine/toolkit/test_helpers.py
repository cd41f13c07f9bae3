"""The planning helpers, tried from a plain-Python doctrine against values worked out by hand."""

import pytest

from ftsim import doctrine
from tests.engine.battles import fight, fit, scenario, script, ship


def asked(expression, ours, capsys, theirs=None, **keys):
    source = f"def helm(view, ship):\n    print(repr({expression}))\n    return STEADY"
    fight(scenario(ours, theirs or ship(at=(30, 30)), **keys), n=1, blue=script(source))
    printed = capsys.readouterr()
    return eval(printed.out + printed.err)


@pytest.mark.parametrize(
    ("speed", "count"),
    [
        (10, 9 + 2 * 7 + 2 * 5),
        (1, 6 + 2 * 5 + 2 * 4),
        (0, 5 + 2 * 4 + 2 * 3 + 8),  # and pivots of 3 to 6 points each way
    ],
)
def test_legal_moves_at_thrust_4(speed, count, capsys):
    orders = asked("[tuple(m.order) for m in legal_moves(view, ship)]", ship(speed=speed), capsys)
    assert orders[0] == (0, 0)
    assert len(orders) == len(set(orders)) == count


@pytest.mark.parametrize(
    ("y", "low", "high"), [(10, 0, 0), (70, 0.01, 1), (85, 100, 999), (95, 1000, 1100)]
)
def test_edge_risk_grows_towards_the_edge(y, low, high, capsys):
    # From speed 12, thrust 4 needs 12 more units to stop, and thrust 2 needs 30.
    ours, table = ship(at=(2, y), speed=12), {"width": 4, "height": 100}
    risk = asked("edge_risk(view, ship, coast(ship))", ours, capsys, ship(at=(1, 1)), table=table)
    assert low <= risk <= high


@pytest.mark.parametrize(("caution", "apart"), [(0.0, 12), (1.0, 36)])
def test_best_range_of_an_a_battery_against_two_b(caution, apart, capsys):
    theirs = ship(fit("b-battery", count=2), at=(0, 50))
    expression = f"best_range(view, ship, view.enemies[0], {caution})"
    assert asked(expression, ship("a-battery"), capsys, theirs) == apart


def test_every_helper_says_what_it_does():
    helpers = [getattr(doctrine, name) for name in doctrine.__all__]
    assert [f.__name__ for f in helpers if hasattr(f, "py_func") and not f.py_func.__doc__] == []
