"""A doctrine sees what a player sees, and changes the battle only by its orders."""

import pytest

import ftsim
from ftsim.doctrine.loader.running import load
from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.doctrine.own import LINE, TRIAL, rows, write

# Every value that can be reached from the view, by its path. It also tries to write to each.
SURVEY = """
SEEN, WRITTEN = [], set()

def survey(view):
    values, waiting, met = {}, [("view", view)], {id(view)}
    for path, item in waiting:
        is_list = hasattr(item, "__len__")
        for key in range(len(item)) if is_list else [n for n in dir(item) if n[0] != "_"]:
            held = item[key] if is_list else getattr(item, key)
            try:
                item.__setitem__(key, held) if is_list else setattr(item, key, held)
                WRITTEN.add(path.split(".")[1])
            except (AttributeError, TypeError):
                pass
            if isinstance(held, int | float):
                values[f"{path}.{key}"] = held
            elif id(held) not in met:
                met.add(id(held))
                waiting.append((f"{path}.{key}", held))
    return values
"""


def first_sight(tmp_path, blue="charge", seed=1, scenario=LINE):
    """All that red, which writes its orders second, can see on turn 1."""
    spy = write(tmp_path / "spy.py", "SEEN or SEEN.append(survey(view))\nreturn STEADY", SURVEY)
    match = prepare(scenario, doctrines={"blue": blue, "red": spy}, changes={"turns": 2})
    module = load(match.doctrines[str(spy)].source).module
    play(Job(match, seed, 0, 1, batch_size=seed))
    return module.SEEN[0], module.WRITTEN


def differences(one, other):
    assert one.keys() == other.keys()
    assert len(one) > 1000
    return {path for path in one if one[path] != other[path]}


def test_nothing_in_the_view_depends_on_the_orders_that_the_enemy_has_just_written(tmp_path):
    port = write(tmp_path / "port.py", "return Order(-1, 2 * (view.turn == 1))")
    starboard = write(tmp_path / "starboard.py", "return Order(2, -1 * (view.turn == 1))")
    assert not differences(first_sight(tmp_path, port)[0], first_sight(tmp_path, starboard)[0])


def test_nothing_in_the_view_depends_on_the_dice_but_its_own_luck(tmp_path):
    one, other = (first_sight(tmp_path, seed=seed)[0] for seed in (1, 2))
    assert differences(one, other) == {"view.sheet.luck"}


def test_only_its_own_sheet_and_notes_can_be_written(tmp_path):
    assert first_sight(tmp_path, scenario=TRIAL)[1] == {"sheet", "notes", "notes_on", "expected"}


def test_drawing_or_setting_its_own_luck_does_not_move_the_dice(tmp_path):
    fidget = write(tmp_path / "fidget.py", "chance(view)\nview.sheet.luck += 7\nreturn STEADY")
    assert rows(fidget) == rows(write(tmp_path / "still.py"))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("x = view.enemies[0].turn", 'A Ship has no "turn"'),
        ("x = view.enemies[0].command.notes[0]", 'A Ship has no "command"'),
        ("x = ship.key", 'A Ship has no "key"'),
        ("view.enemies[0].damage += 1", "damage is read-only"),
        ("ship.weapons[0].working = True", "working is read-only"),
        ("view.enemies[0] = ship", "this list is read-only"),
    ],
)
def test_compiled_code_is_held_to_the_same_limits(tmp_path, line, complaint):
    with pytest.raises(ftsim.DoctrineError, match=complaint):
        rows(write(tmp_path / "cheat.py", f"{line}\nreturn STEADY", plain=False))


def test_notes_and_luck_give_the_same_rows_compiled_and_plain(tmp_path):
    helm = """
    if not view.enemies:
        return STEADY
    view.notes_on[ship.id][0] += chance(view)
    view.notes[3] = view.notes_on[ship.id][0] - view.notes[3] / 2
    return steer_for(ship, nearest_enemy(view, ship), int(abs(view.notes[3]) * 3))
    """
    path = write(tmp_path / "moody.py", helm, plain=False)
    compiled = rows(path, TRIAL, 20)
    assert compiled == rows(path, TRIAL, 20, plain=True)
    assert len({tuple(row[1:]) for row in compiled}) > 10
