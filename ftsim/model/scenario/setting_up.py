"""Making a setup of a scenario, and refusing one that cannot be played."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

from attrs import evolve

from ftsim.model.reading.limits import MOST_EVENTS, MOST_MINES, MOST_POINTS, MOST_SHIPS
from ftsim.model.reading.names import find
from ftsim.model.rules.rule_set import MINE, RuleSet
from ftsim.model.rules.weapons import by_any_name
from ftsim.model.scenario.filling import counts_for
from ftsim.model.scenario.formations import offsets
from ftsim.model.scenario.scores import shares_of
from ftsim.model.scenario.setup import Force, PlacedShip, Setup
from ftsim.model.scenario.starts import check_spot, check_turn, spot_of, start_of
from ftsim.model.scenario.terrain import Piece, check_dice_for, mines_of, terrain_of
from ftsim.model.scenario.written import Group, Scenario, Side, Squadron
from ftsim.model.ships.design import Design
from ftsim.model.ships.mounts import Fighter, fighter_of, with_settings
from ftsim.model.ships.shipyard import Build, build

type Yard = Callable[[str, Design, int], Build]
"""Builds a design of this name, with so many extra hull rows."""

MOST_SYSTEMS_IN_BATTLE = 50_000


def set_up(scenario: Scenario, rules: RuleSet, yard: Yard | None = None) -> Setup:
    """`scenario` must hold all its designs, spell their names alike and name no fleet files.

    A caller that sets up many battles gives a `yard` that keeps what it has built.
    """
    yard = yard or (lambda name, design, rows: build(name, design, rules, rows))
    if len(scenario.sides) != 2:
        raise (scenario.place / "sides").error(
            f"must be two, not {len(scenario.sides)}. Write [sides.blue] and [sides.red]."
        )
    if "" in scenario.sides or find("draw", scenario.sides):
        raise (scenario.place / "sides").error('cannot be nameless or called "draw". Rename it.')
    squadrons = {
        name: _muster(side, scenario, rules, yard) for name, side in scenario.sides.items()
    }
    _check_size(scenario, [line for lines in squadrons.values() for line in lines])
    forces = tuple(
        Force(
            name,
            side,
            _deploy(squadrons[name], scenario, rules),
            _in_flight(side, scenario, rules),
            _mines(side, scenario),
        )
        for name, side in scenario.sides.items()
    )
    setup = Setup(scenario, rules, forces, terrain_of(scenario, rules))
    for force, enemy in (forces, forces[::-1]):
        _check_goal(force, enemy, scenario)
        _check_table(force, setup)
        _check_score(force, enemy)
        if force.points > MOST_POINTS:
            raise (force.side.place / "ships").error(
                f"cost {force.points:,} points, and the limit for a side is {MOST_POINTS:,}. Lower "
                "the prices or the number of ships."
            )
    _check_events(setup)
    return setup


def _check_events(setup: Setup) -> None:
    scenario = setup.scenario
    if len(scenario.events) > MOST_EVENTS:
        raise (scenario.place / "events").error(f"are over the limit of {MOST_EVENTS:,}.")
    for event in scenario.events:
        setup.ships_in(event)
        check_turn(event.turn, scenario, event.place / "turn")
        if event.parameters and not event.doctrine:
            raise (event.place / "parameters").error('need a doctrine. Add doctrine = "...".')
        if not (event.damage or event.withdraw or event.doctrine):
            raise event.place.error("does nothing. Give it damage, withdraw or doctrine.")


type _Line = tuple[Squadron, Build, float]


def _muster(side: Side, scenario: Scenario, rules: RuleSet, yard: Yard) -> list[_Line]:
    builds: dict[object, Build] = {}
    built_for = []
    for squadron in side.ships:
        name, settings = str(squadron.design), _settings(side, rules) | _settings(squadron, rules)
        if (name, settings) not in builds:
            design = with_settings(scenario.designs[name], settings, rules)
            builds[name, settings] = yard(name, design, side.tech.rows)
        built_for.append(builds[name, settings])
        _check_squadron(squadron, built_for[-1])
    counts = counts_for(side, [max(1, each.price.points_with_fighters) for each in built_for])
    lines = list(zip(side.ships, built_for, counts, strict=True))
    if not side.fighters and not any(count for *_, count in lines):
        for squadron, built, _ in lines:
            if squadron.budget is not None:
                price = built.price.points_with_fighters
                raise (squadron.place / "budget").error(f"buys no ship. Raise it to {price}.")
        raise (side.place / "ships").error("has no ships. Give the side at least one.")
    return lines


def _settings(holder: Side | Squadron, rules: RuleSet) -> frozendict[str, str]:
    chosen = {}
    for given, setting in holder.settings.items():
        place = holder.place / "settings" / given
        names = by_any_name({name: each for name, each in rules.fittings.items() if each.settings})
        name = names[place.choose(given, names, "weapon with settings", f" under {rules.name}")]
        chosen[name] = place.choose(setting, rules.fittings[name].setting_names, "setting")
    return frozendict(chosen)


def _check_size(scenario: Scenario, lines: list[_Line]) -> None:
    groups = sum(len(side.fighters) for side in scenario.sides.values())
    ships = groups + sum(math.ceil(count) for *_, count in lines)
    systems = sum((len(b.mounts) + b.free_fire_controls) * math.ceil(n) for _, b, n in lines)
    if ships == groups:
        raise (scenario.place / "sides").error("have only fighters. Give one of them a ship.")
    for count, most, what in (
        (ships, MOST_SHIPS, "ships"),
        (systems, MOST_SYSTEMS_IN_BATTLE, "systems"),
    ):
        if count > most:
            raise (scenario.place / "sides").error(
                f"have {count:,} {what} between them. The limit is {most:,}."
            )


def _check_squadron(squadron: Squadron, built: Build) -> None:
    place, design = squadron.place, built.design
    if squadron.damage >= sum(built.rows):
        raise (place / "damage").error(f"must be under the ship's {sum(built.rows)} hull boxes.")
    if squadron.jumps_in and (not design.has_ftl or "ftl" in squadron.lost):
        raise (place / "jumps_in").error(f"needs FTL, and this {built.name} has none. Remove it.")
    fitted = Counter(m.type for m in built.mounts if m.is_a_system)
    fitted += Counter(drive=2 * bool(design.thrust), screen=design.screens, ftl=int(design.has_ftl))
    fitted += Counter({"fire-control": built.free_fire_controls})
    for name, times in Counter(squadron.lost).items():
        if times > fitted[(place / "lost").choose(name, fitted, "system", " on this ship")]:
            raise (place / "lost").error(f'can name "{name}" at most {fitted[name]} times.')


def _in_formation(lines: list[_Line]) -> Iterator[tuple[int, _Line]]:
    """With its line's number. A fleet's ships make room for those that a budget adds."""
    numbers = [at - (line[0].place_in_line or (0, 0))[0] for at, line in enumerate(lines)]
    totals, placed = Counter[int](), Counter[int]()
    for number, (*_, count) in zip(numbers, lines, strict=True):
        totals[number] += math.ceil(count)
    for number, (squadron, built, count) in zip(numbers, lines, strict=True):
        if squadron.place_in_line:
            squadron = evolve(squadron, place_in_line=(placed[number], totals[number]))
        placed[number] += math.ceil(count)
        yield number, (squadron, built, count)


def _deploy(lines: list[_Line], scenario: Scenario, rules: RuleSet) -> tuple[PlacedShip, ...]:
    totals: Counter[str] = Counter()
    for squadron, built, count in lines:
        totals[squadron.name or built.name] += math.ceil(count)
    seen: Counter[str] = Counter()
    ships = []
    for line, (squadron, built, count) in _in_formation(lines):
        label, most = squadron.name or built.name, math.ceil(count)
        start = start_of(squadron, most, scenario, rules)
        places = zip(start.places(squadron, most), offsets(squadron, most), strict=True)
        for at, ((x, y), offset) in enumerate(places):
            seen[label] += 1
            name = f"{label} {seen[label]}" if totals[label] > 1 else label
            share = min(1.0, count - at)
            ships.append(PlacedShip(name, built, x, y, squadron, start, line, offset, share))
    return tuple(ships)


def _in_flight(side: Side, scenario: Scenario, rules: RuleSet) -> tuple[tuple[Group, Fighter], ...]:
    groups = tuple((g, fighter_of(g.type, rules, g.place / "type")) for g in side.fighters)
    for group, fighter in groups:
        check_spot(*spot_of(group.at, group.place / "at"), scenario, group.place / "at", "a group")
        if (group.size or 0) > fighter.group:
            raise (group.place / "size").error(f"must be at most {fighter.group}.")
        if group.endurance_spent >= max(1, fighter.endurance):
            raise (group.place / "endurance_spent").error(
                f"must be under the group's endurance, {fighter.endurance}."
            )
    return groups


def _mines(side: Side, scenario: Scenario) -> tuple[Piece, ...]:
    _check_mines(sum(field.count for field in side.mines), side)
    return mines_of(side, scenario)


def _check_mines(count: int, side: Side) -> None:
    if count > MOST_MINES:
        raise side.place.error(f"has {count:,} mines. The limit is {MOST_MINES:,}.")


def _check_table(force: Force, setup: Setup) -> None:
    if mines := len(force.mines) + force.mines_aboard:
        _check_mines(mines, force.side)
        check_dice_for(MINE, setup.rules, force.side.place / "mines")
    for squadron in force.side.ships:
        if squadron.on and not setup.bases_for(squadron):
            raise (squadron.place / "on").error(
                f'finds none that is still. Add a [[terrain]] with kind = "{squadron.on}".'
            )


def _check_score(force: Force, enemy: Force) -> None:
    side = force.side
    if side.score is None and enemy.side.score is None:
        for squadron in side.ships:
            if squadron.victory_points is not None:
                raise (squadron.place / "victory_points").error(
                    "count only towards a score. Give a side one, as in score.enemy.lost = 1."
                )
        return
    if side.score is None:
        raise (side.place / "score").error(
            f"is missing, and {enemy.name} has one. Give each side a score, as in "
            "score.enemy.lost = 1."
        )
    if side.goal.points or side.goal.ships > 1:
        key = "points" if side.goal.points else "ships"
        raise (side.goal.place / key).error("decides nothing where there are scores. Remove it.")
    for whose, owner in (("own", force), ("enemy", enemy)):
        if shares_of(getattr(side.score, whose))["across"] and not owner.side.goal.exit:
            raise (side.score.place / whose / "across").error(
                f'needs a line to cross. Give {owner.name} goal.exit = "north" or the like.'
            )
    if side.score.as_share and not any(ship.victory_points for ship in force.ships):
        raise (side.score.place / "as_share").error("needs ships with victory points. Remove it.")


def _check_goal(force: Force, enemy: Force, scenario: Scenario) -> None:
    goal = force.side.goal
    for key, owner in (("destroy", enemy), ("protect", force)):
        for ship in owner.named(getattr(goal, key), goal.place / key):
            if ship.share < 1:
                raise (goal.place / key).error(
                    f"names {ship.name}, which the budget of {owner.name} buys in only some "
                    "battles. Give another line of that side fill = true."
                )
    check_turn(goal.hold_out, scenario, goal.place / "hold_out")
    if goal.exit not in (None, "ftl") and scenario.table is None:
        raise (goal.place / "exit").error("needs an edge. Add a [table] with width and height.")
    if goal.speed_limit and goal.exit in (None, "ftl"):
        raise (goal.place / "speed_limit").error('needs an edge. Add exit = "north" or the like.')
    if (goal.ships > 1 or goal.among) and not goal.exit:
        raise (goal.place / ("among" if goal.among else "ships")).error(
            'counts ships that exit. Add exit = "north" or the like.'
        )
    if goal.exit and goal.ships > (most := int(sum(s.share for s in force.runners) + 1e-4)):
        raise (goal.place / "ships").error(f"must be at most the {most} that can count.")
