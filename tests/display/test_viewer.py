"""The replay viewer, worked in a browser as a reader would."""

import math
from collections import Counter
from itertools import pairwise

import pytest
import tomli_w

import ftsim
from ftsim.display.account import account
from ftsim.display.story import story_of
from ftsim.display.viewer import viewer_html
from tests.browser import DESKTOP, PHONE
from tests.dice.by_hand import EXAMPLES
from tests.display.measuring import boxes, centre, is_within, overlaps, texts
from tests.display.test_replays import NAME, NAMED
from tests.doctrine.own import COURIER_PASS, TRIAL


@pytest.fixture
def watch(open_page, tmp_path):
    def opened(battle, fragment="", size=DESKTOP, **options):
        (path := tmp_path / "battle.html").write_text(viewer_html(battle), encoding="utf-8")
        return open_page(path, fragment, size, **options)

    return opened


@pytest.fixture(scope="module")
def battle():
    return ftsim.replay(TRIAL, set=NAMED, seed=3)


def fought(folder, blue, red, rules="fleet-book", doctrines="charge", **more):
    sides = {"blue": {"ships": [{"at": [0, 0]} | blue]}, "red": {"ships": [{"course": 6} | red]}}
    (path := folder / "battle.toml").write_text(
        tomli_w.dumps({"rules": str(rules), "sides": sides} | more)
    )
    return ftsim.replay(path, doctrines=doctrines)


def events(battle, kind, turn=None):
    return [e for e in battle.events if e["type"] == kind and turn in (None, e["turn"])]


def turn_shown(page):
    return page.inner_text("#turn")


def chosen(page):
    return [int(card.get_attribute("data-id")) for card in page.locator(".card.chosen").all()]


def spot(page, unit):
    """Where a counter stands, in the window."""
    script = "(g) => { const { e, f } = g.getScreenCTM(); return [e, f]; }"
    return page.eval_on_selector(f'#map g[data-id="{unit}"]', script)


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def test_each_turn_shows_its_log_damage_fire_and_flights(watch, battle):
    page = watch(battle)
    assert turn_shown(page) == "Deployment"
    names = page.locator(".card:not([hidden]) .name").all_text_contents()
    assert NAME in names and {ship["name"] for ship in battle.ships} <= set(names)
    page.click('.card[data-id="0"]')
    assert (
        page.locator("#map .arc").count() == 3
    )  # its one A battery bears fore, port and starboard
    for frame in battle.frames[1:]:
        turn = frame["turn"]
        page.keyboard.press("ArrowRight")
        page.eval_on_selector_all(
            "#log details",
            "(all) => all.map((e) => (e.open = true) && e.dispatchEvent(new Event('toggle')))",
        )
        assert turn_shown(page) == f"Turn {turn} of {battle.turns}"
        told = [line.text for line in account(battle) if line.turn == turn]
        assert page.locator("#log p").all_text_contents() == told
        assert page.locator(".card.chosen .hull .struck").count() == frame["ships"][0]["damage"]
        pairs = {(shot["id"], shot["target_id"]) for shot in events(battle, "fires", turn)}
        assert page.locator("#map .shot").count() == len(pairs)
        assert page.locator("#map .flight:not(.gone)").count() == len(frame["flights"])


@pytest.mark.parametrize("scenario", ["carrier-strike", "fleet-book-salvos"])
def test_flights_are_named_apart_and_can_be_picked_and_point_defence_shows(watch, scenario):
    played = ftsim.replay(scenario, doctrines="charge")
    ships = len(played.ships)
    defence = Counter(
        e["turn"] for e in events(played, "fires") if e["id"] < ships <= e["target_id"]
    )
    page = watch(played, f"#turn={defence.most_common(1)[0][0]}")
    flights = [int(each.get_attribute("data-id")) for each in page.locator("#map .flight").all()]
    assert len(flights) > 1
    assert not overlaps(boxes(page, "#map .flight .body"))
    for line in boxes(page, "#map .shot.defence"):
        assert math.dist(line[:2], line[2:]) > 12
    layers = page.eval_on_selector_all(
        "#map :is(.defence, .flight)", "(a) => a.map((e) => e.tagName)"
    )
    assert layers == sorted(layers)  # each path is drawn over every g
    for flight in flights:
        assert page.locator(f'#map .label[data-id="{flight}"]').count() == 1
        page.mouse.click(*spot(page, flight))
        assert chosen(page) == [flight]
        assert played.flights[flight - ships]["name"] in page.inner_text("#story h2")
        page.keyboard.press("Escape")
    key = page.inner_text("#key")
    assert "fire at flights" in key and ("fighters" if "carrier" in scenario else "salvo") in key


def test_a_ships_story_tells_why_it_died(watch):
    played = ftsim.replay("fleet-action", doctrines="charge")
    checked = {event["id"] for event in events(played, "loses")}
    dead = next(event["id"] for event in events(played, "destroyed") if event["id"] in checked)
    page = watch(played, f"#ship={dead}")
    story, harm = page.inner_text("#story"), Counter()
    for shot in events(played, "fires"):
        harm[shot["name"], shot["id"]] += shot["damage"] * (shot["target_id"] == dead)
    assert all(f"{name} ({damage})" in story for (name, _), damage in harm.items() if damage)
    kinds = ("threshold", "loses", "repairs", "destroyed")
    lines = [line for line in account(played) if line.type in kinds and line.units == (dead,)]
    assert all(line.text in story for line in lines) and len(lines) > 2
    page.locator("#story .when").last.click()
    assert turn_shown(page).startswith(f"Turn {lines[-1].turn} ")


def test_half_a_drive_shows_and_the_first_turns_events_wait_for_it(watch, tmp_path):
    ship, event = {"design": "furious", "lost": ["drive"]}, {"turn": 1, "side": "blue", "damage": 3}
    page = watch(
        fought(tmp_path, ship, {"design": "tibet", "at": [0, 200]}, turns=2, events=[event])
    )
    card = page.locator('.card[data-id="0"]')
    assert card.locator(".system.halved").inner_text() == "half drive"
    assert card.locator(".struck").count() == 0
    page.click("#next")
    assert card.locator(".struck").count() == 3


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_thirty_a_side_are_all_labelled_and_a_click_picks_the_ship_under_it(watch, tmp_path, size):
    fleet = {"count": 30, "spacing": 2, "speed": 6, "scatter": 6}
    played = fought(
        tmp_path, fleet | {"design": "furious"}, fleet | {"design": "markgraf", "at": [0, 60]}
    )
    for turn in (0, 3):
        page = watch(played, f"#turn={turn}", size)
        alive = [s["id"] for s in played.frames[turn]["ships"] if s["fate"] == "in-play"]
        labelled = page.eval_on_selector_all(
            "#map .label", "(all) => all.map((e) => +e.dataset.id)"
        )
        labels, [table] = boxes(page, "#map .label"), boxes(page, "#map")
        assert set(alive) <= set(labelled)
        assert not overlaps(labels) and all(is_within(label, table) for label in labels)
    places = {ship: spot(page, ship) for ship in labelled}
    for ship in alive[::6]:
        if sorted(math.dist(places[ship], other) for other in places.values())[1] > 2:
            page.mouse.click(*places[ship])
            assert chosen(page) == [ship]
            page.keyboard.press("Escape")
        page.mouse.click(*centre(labels[labelled.index(ship)]))
        assert chosen(page) == [ship]
        page.keyboard.press("Escape")


def test_a_tap_chooses_and_two_fingers_zoom(watch, battle):
    page = watch(battle, "#turn=1", PHONE)
    page.touchscreen.tap(*spot(page, 0))
    page.wait_for_timeout(100)
    assert chosen(page) == [0]
    before, (x, y) = math.dist(spot(page, 0), spot(page, 1)), centre(boxes(page, "#map")[0])
    screen = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0)):
        fingers = [{"x": x + way * reach, "y": y, "id": way + 1} for way in (-1, 1) if reach]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    settle(page)
    assert math.dist(spot(page, 0), spot(page, 1)) == pytest.approx(2 * before, rel=0.02)
    assert chosen(page) == [0]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    assert min(text["size"] for text in texts(page)) >= 10


def test_the_keyboard_keeps_its_focus_and_pans(watch, battle):
    page = watch(battle)
    page.focus("#next")
    page.keyboard.press("Space")
    assert (turn_shown(page)[:6], page.inner_text("#play")) == ("Turn 1", "Play")
    page.focus('.card[data-id="1"]')
    for key in ("Enter", "ArrowRight", "Escape", "End", "Home"):
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.dataset.id") == "1"
    x, y = spot(page, 0)
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowUp")
    settle(page)
    assert spot(page, 0) == pytest.approx([x - 60, y + 60], abs=0.1)
    assert turn_shown(page) == "Deployment"
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"


def test_editing_the_address_moves_to_that_moment(watch, battle):
    page = watch(battle)
    page.evaluate("location.hash = 'turn=3&ship=1'")
    page.wait_for_selector(".card.chosen")
    assert (turn_shown(page)[:6], chosen(page)) == ("Turn 3", [1])


@pytest.mark.parametrize("size", [(150, 600), (150, 60), (1100, 90)])
def test_a_tiny_window_does_not_hang(watch, battle, size):
    page = watch(battle, "#turn=2", size)
    page.keyboard.press("ArrowRight")
    assert turn_shown(page).startswith("Turn 3")


def test_a_ship_glides_from_one_turn_to_the_next(watch):
    page = watch(ftsim.replay(COURIER_PASS, winner="runner"), reduced_motion="no-preference")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    heights = [spot(page, 0)[1]]
    page.evaluate("document.getElementById('play').click()")
    for _ in range(4):
        page.clock.run_for(160)
        heights.append(spot(page, 0)[1])
    steps = [a - b for a, b in pairwise(heights)]
    assert turn_shown(page).startswith("Turn 1")
    assert min(steps) > 5 and max(steps) < 1.3 * min(steps)


def test_the_strip_draws_each_sides_strength_and_leads_to_the_turning_points(watch):
    played = ftsim.replay("fleet-action", doctrines="charge")
    page, story = watch(played), story_of(played)
    assert page.inner_text("#how p") == " ".join(story.sentences)
    [strip], most = boxes(page, "#strip svg"), max(map(max, story.strength.values()))
    for line, own in zip(boxes(page, ".strength"), story.strength.values(), strict=True):
        assert (strip[3] - line[3]) / (strip[3] - strip[1]) == pytest.approx(
            min(own) / most, abs=0.03
        )
    turns = sorted({turn for turn, _ in story.moments})
    assert len(turns) > 1
    for turn, mark in zip(turns, page.locator(".moment").all(), strict=True):
        mark.click()
        assert turn_shown(page).startswith(f"Turn {turn} ")


def test_terrain_mines_and_facing_apart_from_course(watch):
    changes = {
        "terrain": [{"kind": kind, "at": [60, 10], "radius": 2} for kind in ("asteroid", "dust")],
        "sides.blockade.mines": [{"at": [5, 5]}],
        "sides.runner.ships[0].facing": 3,
    }
    page = watch(ftsim.replay(COURIER_PASS, rules="vector", set=changes))
    for kind in ("asteroid", "dust", "mine", "drift"):
        assert page.locator(f"#map .{kind}").count() == 1
        assert kind in page.inner_text("#key")
    assert "rotate(90)" in page.get_attribute('#map g[data-id="0"] .body', "transform")
    assert "rotate(360)" in page.get_attribute("#map .drift", "transform")


def test_a_blast_has_its_true_size_and_layers_and_gauges_are_on_the_card(watch):
    played = ftsim.replay("phalon-patrol", doctrines="charge")
    burst = events(played, "bursts")[0]
    page, state = (
        watch(played, f"#turn={burst['turn']}&ship=0"),
        played.frames[burst["turn"]]["ships"],
    )
    scale = math.dist(spot(page, 0), spot(page, 3)) / math.dist(state[0]["at"], state[3]["at"])
    left, _, right, _ = boxes(page, "#map .ground .blast")[0]
    assert (right - left) / scale == pytest.approx(12, abs=0.3)
    layers = page.locator(".card.chosen .armour").all()
    assert [row.locator("i:not(.struck)").count() for row in layers] == state[0]["plates"]
    assert f"reloading {state[0]['gauges'][0]} of 2" in page.inner_text(".card.chosen")


def test_a_strip_and_armour_by_arc(watch, tmp_path):
    systems = [{"type": "spinal-beam"}, {"type": "fire-control"}]
    designs = {"lance": {"mass": 100, "hull": 30, "armour": 10, "systems": systems}}
    (tmp_path / "both.toml").write_text(
        (EXAMPLES / "arc-armour.toml").read_text().replace("fleet-book", "continuum")
    )
    rules = tmp_path / "both.toml"
    played = fought(
        tmp_path,
        {"design": "lance"},
        {"design": "lance", "at": [0, 18]},
        rules,
        "drift",
        designs=designs,
        turns=1,
    )
    page = watch(played, "#turn=1&ship=0")
    left, top, right, bottom = boxes(page, "#map .ground rect.blast")[0]
    scale = math.dist(spot(page, 0), spot(page, 1)) / 18
    assert [(right - left) / scale, (bottom - top) / scale] == pytest.approx([1.5, 36], abs=0.2)
    assert "fore-port" in page.inner_text(".card.chosen")
