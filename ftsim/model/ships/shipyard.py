"""What a design comes to under a rule set: its hull rows, free systems, mounts and price."""

import math
from collections import defaultdict

from attrs import evolve, frozen

from ftsim.model.reading.formula import Facts, Number
from ftsim.model.reading.schema import NOT_NEGATIVE, Between
from ftsim.model.rules.facts import KINDS
from ftsim.model.rules.gauges import Reaction
from ftsim.model.rules.rule_checks import check_repair_chances
from ftsim.model.rules.rule_set import HULL_VALUES, Hull, RuleSet
from ftsim.model.ships.design import MOST_SYSTEMS, Design, Fitting
from ftsim.model.ships.gauges import FittedGauge, as_built, gauges_of
from ftsim.model.ships.mounts import Mount, mount_of, mounts_of
from ftsim.model.ships.plating import Plate, plates_of
from ftsim.model.ships.pricing import Price, fitted_facts, group_points, mount_facts, price_of

_HULL_LIMITS = {
    "boxes": (1, 10_000),
    "rows": (1, 250),
    "fire_controls": (0, 250),
    "parties": (0, 500),
}


@frozen(eq=False)
class Build:
    name: str
    design: Design
    mounts: tuple[Mount, ...]
    rows: tuple[int, ...]
    """Hull boxes in each row, top first."""
    thresholds: tuple[int, ...]
    """The roll on which a system is lost, at the end of each row."""
    armour_levels: int
    armour_boxes: int
    plates: tuple[Plate, ...]
    screens: int
    """The level that counts, with all its generators working."""
    gauges: tuple[FittedGauge, ...]
    free_fire_controls: int
    parties: int
    crew_marks: tuple[int, ...]
    """The hull boxes that each take a repair party with them."""
    fires_aft: bool
    thrusts: tuple[int, int, int]
    """After no, one and two drive hits."""
    turn_limits: tuple[int, ...]
    launches: int
    recoveries: int
    holds_steady: bool
    """To launch and recover fighters."""
    price: Price
    other_prices: frozendict[str, int]

    @property
    def notes(self) -> list[str]:
        """Cautions that go with any result that it takes part in."""
        return [f"{self.name}: {note}" for note in self.design.notes] + self.remarks

    @property
    def remarks(self) -> list[str]:
        """Those that come from its systems, and so may hold for other designs too."""
        notes = [f"{mount.type}: {mount.rule.note}" for mount in self.mounts if mount.rule.note]
        notes += [
            f"A {mount.type} that nobody has set is {mount.setting}. To choose, give it setting = "
            f'"NAME", or give its side settings.{mount.type} = "NAME", from '
            f"{', '.join(mount.rule.each_setting)}."
            for mount in self.mounts
            if mount.is_unset
        ]
        return [*dict.fromkeys(notes)]


def design_facts(design: Design, rules: RuleSet) -> dict[str, Number]:
    """With what the rules make of its hull. Where designs state none, `hull` is its boxes."""
    facts: dict[str, Number] = {
        **dict.fromkeys(HULL_VALUES, 0),
        **rules.switch_facts,
        **{key: getattr(design, key) for key in ("mass", "thrust", "screens")},
        "armour": sum(design.layers),
        "armour_depth": sum(depth * boxes for depth, boxes in enumerate(design.layers, start=1)),
        "regenerating": sum(design.regenerating),
        **{kind: design.kind == kind for kind in KINDS},
        "hull": design.hull or 0,
        "ftl": design.has_ftl,
        "advanced_drive": design.advanced_drive,
    }
    for layer in _hull_layers(design, rules):
        stated = {key: formula for key in HULL_VALUES if (formula := getattr(layer, key))}
        facts |= {key: formula.whole(facts, *_HULL_LIMITS[key]) for key, formula in stated.items()}
    return facts | {"hull": design.hull or facts["boxes"]}


def build(name: str, design: Design, rules: RuleSet, extra_rows: int = 0) -> Build:
    _check_fits_edition(design, rules)
    facts = design_facts(design, rules)
    mounts = (
        *_with_turrets_sized(mounts_of(design, rules), facts, rules),
        *_standard(facts, rules),
    )
    layers = _hull_layers(design, rules)
    facts["rows"] = max(1, (design.rows or facts["rows"]) + extra_rows)
    boxes, rows, parties = int(facts["boxes"]), int(facts["rows"]), int(facts["parties"])
    top_first = range(rows) if rules.damage.spare_boxes == "bottom" else reversed(range(rows))
    numbers = [layer.thresholds for layer in layers if layer.thresholds][-1]
    damaged = rules.movement.damaged_thrust.whole(facts, 0, design.thrust)
    thrusts = (design.thrust, damaged, 0)
    fitted = fitted_facts(mounts, facts, rules)
    boxed = rules.damage.armour == "boxes"
    crew_in_hull = rules.repair.parties_lost_to == "hull-damage"
    return Build(
        name=name,
        design=design,
        mounts=mounts,
        rows=tuple((boxes + row) // rows for row in top_first),
        thresholds=tuple(numbers.whole(facts | {"row": row + 1}, 1, 7) for row in range(rows)),
        armour_levels=0 if boxed else sum(design.layers),
        armour_boxes=sum(design.layers) if boxed else 0,
        plates=plates_of(design, rules),
        screens=min(
            design.screens + sum(mount.role == "screen" for mount in mounts),
            rules.damage.most_screens,
        ),
        gauges=gauges_of(mounts, fitted, rules),
        free_fire_controls=int(facts["fire_controls"]),
        parties=parties + sum(mount.role == "repair-party" for mount in mounts),
        crew_marks=_crew_marks(boxes, parties) if crew_in_hull else (),
        fires_aft=[False, *(a.fires_aft for a in layers if a.fires_aft is not None)][-1],
        thrusts=thrusts,
        turn_limits=tuple(
            max(0, min(thrust, rules.movement.turn.whole(facts | {"thrust": thrust})))
            for thrust in thrusts
        ),
        launches=rules.fighters.launch.whole(fitted, 0),
        recoveries=rules.fighters.recover.whole(fitted, 0),
        holds_steady=rules.fighters.carrier_holds_steady and not rules.fighters.catapults(fitted),
        price=price_of(mounts, facts, rules),
        other_prices=frozendict(
            (switch, price_of(mounts, facts | {switch.replace("-", "_"): 1}, rules).points)
            for switch in rules.construction.other_prices
        ),
    )


def checked_build(name: str, design: Design, rules: RuleSet) -> Build:
    """As `build`, but refusing prices and chances that no rule set can mean."""
    built = build(name, design, rules)
    facts = design_facts(design, rules)
    for mount in {id(mount): mount for mount in built.mounts}.values():
        own = mount_facts(mount, facts, rules)
        NOT_NEGATIVE.check(own["mass"], mount.rule.mass.place)
        NOT_NEGATIVE.check(mount.rule.points(own), mount.rule.points.place)
        if mount.fighter:
            points = group_points(mount.fighter, mount.size, facts, rules)
            NOT_NEGATIVE.check(points, mount.fighter.extras[-1].place / "extra_points")
    if built.price.points < 0:
        raise (rules.place / "construction" / "points").error(
            f"price {name} at {built.price.points:,}. Raise them: no ship can cost under 0."
        )
    check_repair_chances(rules, built.parties)
    return built


def _with_turrets_sized(mounts: tuple[Mount, ...], ship: Facts, rules: RuleSet) -> list[Mount]:
    """A turret's size is the mass of its weapons."""

    def load(turret: str) -> int:
        inside = (m for m in mounts if m.role == "weapon" and turret and m.turret == turret)
        return math.ceil(sum(mount_facts(mount, ship, rules)["mass"] for mount in inside))

    return [evolve(m, size=load(m.turret)) if m.role == "turret" else m for m in mounts]


def _standard(ship: Facts, rules: RuleSet) -> list[Mount]:
    """What the rules give every ship."""
    mounts = []
    for name, rule in rules.fittings.items():
        if rule.standard and (number := rule.standard.whole(ship, 0, rule.classes or MOST_SYSTEMS)):
            fitting = Fitting(type=name, class_=number if rule.classes else None, place=rule.place)
            free = evolve(mount_of(fitting, rules), is_free=True)
            mounts += [free] * (1 if rule.classes else number)
    return mounts


def _hull_layers(design: Design, rules: RuleSet) -> list[Hull]:
    """The general rule, then each class that the mass falls in, widest first, then the kind."""
    bands = [(band.from_, band.to, band) for band in rules.classes.values()]
    bands.sort(key=lambda entry: entry[0] - entry[1])
    classes = [band for low, high, band in bands if low <= design.mass <= high]
    return [rules.hull, *classes, rules.kinds.get(design.kind, Hull())]


def _crew_marks(boxes: int, parties: int) -> tuple[int, ...]:
    step = math.ceil(boxes / max(1, parties))
    return tuple(min(boxes, step * party) for party in range(1, parties + 1))


def _check_fits_edition(design: Design, rules: RuleSet) -> None:
    place = design.place
    if rules.designs_state_hull and design.hull is None:
        raise (place / "hull").error(
            f"is missing. A {rules.edition} design states its hull boxes, as in hull = 12."
        )
    if not rules.designs_state_hull and design.hull is not None:
        raise (place / "hull").error(
            f"{rules.edition} works out hull boxes from mass. Remove it, or change the file's "
            "rules to the edition that the design was made for."
        )
    if design.kind == "station" and (design.thrust or design.has_ftl):
        key = "thrust" if design.thrust else "ftl"
        raise (place / key).error("a station has no drive and no FTL. Remove it.")


def facts_as_built(built: Build, holder: Mount | None, rules: RuleSet) -> Facts:
    """For a formula of a ship's, or of one of its mounts'. What it has none of counts 0."""
    ship = design_facts(built.design, rules) | {"hull": sum(built.rows)}
    return defaultdict(int, as_built(holder, fitted_facts(built.mounts, ship, rules), rules))


def radius_of(reaction: Reaction, built: Build, mount: int | None, rules: RuleSet) -> float:
    """Of a reaction of the ship's, or of one of its mounts'."""
    if reaction.radius is None:
        return 0
    holder = None if mount is None else built.mounts[mount]
    radius = reaction.radius(facts_as_built(built, holder, rules))
    Between(0, 500).check(radius, reaction.radius.place)
    return float(radius)
