"""A rule set as the engine's structs."""

import math

from ftsim.engine import state
from ftsim.engine.build.designs import DesignBuilder
from ftsim.engine.terms import Caught, Regrowth, Sweep, Terrain
from ftsim.model.scenario.setup import Setup

_MOST_HITS, _MOST_ROWS = 30, 6
"""That the roll for system hits reads."""


def rules_of(setup: Setup, design_builder: DesignBuilder) -> state.Rules:
    rules, fighters, switches = setup.rules, setup.rules.fighters, setup.rules.switch_facts
    arcs = len(rules.arcs)
    lines = [(line - 0.5) * 2 * math.pi / arcs for line in range(arcs // 2)]
    parties = max((ship.build.parties for force in setup.forces for ship in force.ships), default=0)
    crews = range(1, min(parties, rules.repair.most_per_job) + 1)
    return state.Rules(
        arc_sines=tuple(round(math.sin(line), 14) for line in lines),
        arc_cosines=tuple(round(math.cos(line), 14) for line in lines),
        steps_per_unit=design_builder.tables.steps_per_unit,
        no_shot=design_builder.tables.shelf.no_shot,
        halted_pivot=rules.movement.halted_pivot and not rules.movement.vector,
        simultaneous=rules.fire.order == "simultaneous",
        last_shots=rules.fire.order == "as-if-simultaneous",
        most_ships_first=rules.fire.first == "most-ships",
        one_harder_check=rules.damage.several_rows == "one-harder-check",
        parties_take_checks=rules.repair.parties_lost_to == "threshold-checks",
        repair_chances=(0, *(float(rules.repair.chance(switches | {"parties": n})) for n in crews)),
        launch_needs_fire_control=rules.fire.launch_needs_fire_control,
        rearm=fighters.rearm,
        second_move=fighters.second_move,
        contact=fighters.contact,
        endurance=fighters.endurance,
        home_within=fighters.home_within,
        caught=tuple(map(Caught.of, fighters.caught)),
        morale=fighters.morale,
        morale_breaks_after=fighters.morale_breaks_after,
        lost_per_missile_killed=float(fighters.lost_per_missile_killed(switches)),
        wins_by_losses=rules.victory.by_losses,
        winning_lead=float(rules.victory.lead(switches)),
        protected_must_stay=rules.victory.protected_must_stay,
        options=_options(setup, design_builder),
        terrain=[
            state.Feature(kind=Terrain.of(piece.kind), safe_speed=piece.safe_speed)
            for piece in setup.terrain
        ],
        has_cover=setup.has_cover,
        is_oblique=setup.has_cover or setup.reads_angles,
        is_intricate=setup.is_intricate,
        has_hazards=setup.has_hazards,
    )


def _options(setup: Setup, design_builder: DesignBuilder) -> state.Options:
    """Its tallies are numbered once every weapon is known."""
    rules, fighters, switches = setup.rules, setup.rules.fighters, setup.rules.switch_facts
    slants = design_builder.slants
    return state.Options(
        rolling=rules.movement.rolling,
        jump_danger=rules.movement.jump_danger,
        striking_colours=rules.damage.striking_colours,
        bridge_turns=rules.core.bridge_turns,
        life_support_turns=rules.core.life_support_turns,
        core_explodes=float(rules.core.explodes(switches)),
        screening=fighters.screening,
        may_press_on=fighters.may_press_on,
        ace_chance=float(fighters.ace_chance(switches)) * fighters.aces,
        lock_on=float(rules.hazards.lock_on(switches)),
        dust=design_builder.dust,
        speed_per_meteor_die=rules.hazards.speed_per_meteor_die,
        armour_stops_meteors=rules.hazards.armour_stops_meteors,
        mines_fire_once=rules.mines.fires_once,
        sweeping=tuple(map(Sweep.of, rules.mines.sweeping)),
        launch_move=float(fighters.launch_move(switches)),
        checks_each_phase=rules.damage.checks == "each-phase",
        has_lenders=setup.is_intricate and any(getattr(m.rule, "reach", 0) for m in setup.mounts),
        has_blasts=setup.has_areas,
        regeneration=tuple(map(Regrowth.of, rules.damage.regeneration)),
        system_checks=_system_checks(setup),
        leaving=slants.leaving,
        striking=slants.striking,
        veiled=slants.veiled,
        unscreened=slants.unscreened,
        bare=slants.bare,
        fighter_weapons=(),
        first_cause=0,
    )


def _system_checks(setup: Setup) -> tuple[tuple[int, ...], ...]:
    rules = setup.rules
    if all(rules.weapons[name].harms == "hull" for name in setup.weapons):
        return ()
    lost_on, switches = rules.damage.system_hits.lost_on, rules.switch_facts
    return tuple(
        tuple(
            max(1, min(7, lost_on.whole(switches | {"hits": max(1, hits), "rows": rows})))
            for rows in range(_MOST_ROWS + 1)
        )
        for hits in range(_MOST_HITS + 1)
    )
