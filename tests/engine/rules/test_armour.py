"""Armour in layers and by arc, and armour that grows back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.battles import about, fight, replays
from tests.engine.rules.test_gauges import N, duel, gun, sample


def left(written, changes):
    """Each layer's boxes from the outermost, and the hull's damage."""
    state = replays(written, changes)[0].frames[-1]["ships"][1]
    return state["plates"], state["damage"]


@pytest.mark.parametrize(
    ("damage", "share", "layers", "expected"),
    [
        (10, "one", [5, 5], ([4, 4], 8)),  # Continuum 4.9
        (7, "half", [5, 5], ([1, 2], 0)),  # the same
        (7, "half", [5, 2], ([0, 0], 0)),
        (7, "half", [5, 1, 1], ([0, 0, 0], 0)),
        (7, "all", [5, 5], ([0, 3], 0)),
        (12, "all", [5, 5], ([0, 0], 2)),
        (7, "none", [5, 5], ([5, 5], 7)),
        (2, "one", [5, 5, 5], ([4, 4, 5], 0)),
    ],
)
def test_a_hit_goes_through_the_layers(damage, share, layers, expected):
    assert left(duel(["gun"], armour=layers), gun(damage, armour=share)) == expected


def test_each_re_roll_lands_a_layer_deeper_and_an_empty_layer_does_not_count():
    chain = {"sides": 1, "score": 2, "reroll_on": [1], "rerolls": 3, "rerolls_pierce": True}
    changes = {"weapons.gun": gun(0)["weapons.gun"] | {"damage": chain}}
    assert left(duel(["gun"], armour=[9, 2]), changes) == ([0, 7], 4)
    assert left(duel(["gun"], armour=[9, 2], turns=2), changes) == ([0, 5], 10)


def by_hand(layers, hits, share):
    """One box at a time, outermost first."""
    layers, hull = layers[::-1], 0
    live = [at for at, boxes in enumerate(layers) if boxes]
    for damage in hits:
        if share == "one":
            for at in live:
                stopped = min(1, damage, layers[at])
                layers[at], damage = layers[at] - stopped, damage - stopped
            hull += damage
            continue
        outer = damage if share == "all" else -(-damage // 2)
        for depth in [0] * outer + [1] * (damage - outer):
            at = next((at for at in live[depth:] if layers[at]), None)
            hull += at is None
            if at is not None:
                layers[at] -= 1
    return layers, hull


@settings(max_examples=25)
@given(
    st.lists(st.integers(1, 6), min_size=2, max_size=5),
    st.integers(1, 9),
    st.integers(1, 3),
    st.sampled_from(["all", "half", "one"]),
)
def test_any_shell_against_any_hits(layers, damage, attacks, share):
    found = left(duel(["gun"], armour=layers), gun(damage, armour=share, attacks=attacks))
    assert found == by_hand(layers, [damage] * attacks, share)


@pytest.mark.parametrize(("course", "arc"), [(6, 0), (4, 1), (8, 2), (12, 5), (5, 0), (1, 3)])
def test_armour_by_arc_is_lost_only_to_fire_through_that_arc(course, arc):
    """Ten boxes go 3, 2, 2, 1, 1, 1. On the line between two arcs, the one nearer the bow."""
    boxes = [3, 2, 2, 1, 1, 1]
    written = duel(["gun"], rules=sample("arc-armour"), armour=10, course=course)
    assert left(written, gun(4)) == (
        [n * (at != arc) for at, n in enumerate(boxes)],
        4 - boxes[arc],
    )


def test_a_design_can_assign_its_own_arcs():
    for course, expected in ((7, ([2, 1], 0)), (12, ([6, 0], 3))):
        written = duel(["gun"], armour={"FP/F/FS": 6, "aft": 1}, course=course)
        assert left(written, gun(4)) == expected


def test_regenerating_boxes_go_first_and_come_back_on_5_or_6():
    """Two of four go on turn 1. On turn 2, nine damage meets 2 + those that came back."""
    written = duel(["gun"], rules="continuum", armour=4, turns=2)
    written["designs"]["d1"]["regenerating"] = [2]
    fought = fight(written, gun("2 if turn == 1 else 9"), n=N)
    assert fought.mean("red.hull_lost") == about(7 - 2 / 3, 0.7, N)
