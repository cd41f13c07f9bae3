"""`price`: the fair points of a weapon or system, against the rest at their listed prices."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median_low
from typing import Unpack

import numpy as np
from attrs import evolve, frozen

from ftsim.errors import InputError
from ftsim.model.reading.names import find, plain, some_of
from ftsim.model.reading.place import Place
from ftsim.model.rules.weapons import by_any_name
from ftsim.model.ships.kits import Kit, does_nothing, kits_of
from ftsim.model.ships.mounts import mount_of
from ftsim.output.files import Kind, Output
from ftsim.play.draft import Draft
from ftsim.study.answers.prices import Priced, Prices, Trouble, overlay_of, verdict_on
from ftsim.study.engagements.appraisal import Appraisal
from ftsim.study.engagements.brief import Brief
from ftsim.study.engagements.exchange import Exchange
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.engagements.flying import caveat, in_words
from ftsim.study.engagements.ground import Bout, Ground, opening_odds
from ftsim.study.engagements.rearming import Rearmed, listed_price, rearmed
from ftsim.study.question.spec import Names, Options, Study, flattened, make_study, with_outputs
from ftsim.study.stats.intervals import Z

_OVERLAY = Kind("an overlay")
_BATTLES, _FEWEST, _MOST = 900, 110, 450
"""By default, for each hull and opponent: over all the items, and the limits on that for one."""
_DESIGN_KEYS = ("screen", "screens", "armour", "thrust", "drive", "hull", "ftl")


@frozen
class _Item:
    kit: Kit
    ships: list[Rearmed]
    """For each hull and opponent. Empty for what does nothing in a battle."""


@frozen
class _Question:
    ground: Ground
    hulls: list[Fleet]
    opponents: list[Fleet]
    items: dict[str, _Item]

    @property
    def founders(self) -> list[Bout]:
        pairs = [(hull, self.opponents[0]) for hull in self.hulls]
        pairs += [(self.hulls[0], foe) for foe in self.opponents]
        return [Bout(*pair, opening_odds(*pair), 0, 0) for pair in pairs]


def price(
    *items: Names,
    class_: int | None = None,
    overlay: str | Path | None = None,
    engagements: str | Path | None = None,
    **options: Unpack[Options],
) -> Prices:
    """Price these weapons and systems, or all of them. `overlay` is a file for the fair prices.

    `n` is the battles for each hull and opponent.
    """
    own = {"class": class_, "engagements": engagements}
    study = make_study("price", flattened(items), {**options, **own})
    return answer(study, options, Path(overlay) if overlay else None)


def _kits(brief: Brief) -> dict[str, Kit]:
    study, rules = brief.study, brief.rules
    place, names = study.place / "items" if study.file else Place(), by_any_name(rules.fittings)
    classed = {kit.label: kit for name in rules.fittings for kit in kits_of(name, rules)}
    found: dict[str, Kit] = {}
    for given in study.items or rules.fittings:
        if plain(given) in _DESIGN_KEYS and not find(given, names):
            raise place.error(
                f"{given} is part of a hull, and price takes weapons and systems. To learn its "
                "worth, enter a design with it and one without in ftsim league."
            )
        name = place.choose(given, {**names, **classed}, "weapon or system", f" under {rules.name}")
        kits = [*kits_of(names[name], rules)] if name in names else [classed[name]]
        if mount_of(kits[0].fitting, rules).role == "turret":
            if study.items:
                raise place.error(
                    f"{given} is priced by the weapons in it. To learn its worth, enter a design "
                    "with it and one without in ftsim league."
                )
            continue
        if study.class_ and kits[0].fitting.class_:
            kits = [kit for kit in kits if kit.fitting.class_ == study.class_]
            if study.items and not kits:
                raise InputError(f"--class: {name} has no class {study.class_}. Choose another.")
        is_alone = study.class_ and name in names and len(kits) == 1
        found |= {kit.fitting.type if is_alone else kit.label: kit for kit in kits}
    if study.class_ and not any(kit.fitting.class_ for kit in found.values()):
        raise InputError("--class: none of these comes in such a class. Leave it out.")
    return found


def _question(study: Study) -> _Question:
    brief = Brief(study)
    hulls, opponents, items = brief.field("hulls"), brief.field("opponents"), {}
    brief.check_changes()
    kits = _kits(brief)
    for name, kit in kits.items():
        is_idle = does_nothing(mount_of(kit.fitting, brief.rules), brief.rules)
        ships = [
            ship
            for at, hull in enumerate(() if is_idle else hulls)
            for ship in rearmed(hull, opponents, kit, brief.rules, at % 2 == 0)
        ]
        if ships or is_idle:
            items[name] = _Item(kit, ships)
    if left_out := [name for name in kits if name not in items]:
        problem = (
            f"No standard hull has room for {some_of(left_out, 8)}, or may carry it. Name larger "
            "hulls in a file given with --engagements."
        )
        if not items:
            raise InputError(problem)
        brief.notes.append(problem)
    rearmed_ships = (ship.fleet for item in items.values() for ship in item.ships)
    brief.note_idle_changes([*hulls, *opponents, *rearmed_ships])
    return _Question(Ground(brief), hulls, opponents, items)


def drafts_of(study: Study) -> list[Draft]:
    question = _question(study)
    return [*map(question.ground.draft, question.founders)]


def answer(study: Study, options: Options, overlay: Path | None = None) -> Prices:
    question = _question(study)
    ground, rules = question.ground, question.ground.brief.rules
    output = overlay and Output("--overlay", overlay, _OVERLAY, options.get("overwrite", False))
    options = with_outputs(options, [output] if output else [])
    with ground.opened(question.founders, options) as sampler:
        found = _appraise(question)
        items = {name: found.get(name) or _idle(question, name) for name in question.items}
        if output:
            output.write(overlay_of(items, rules))
        return sampler.finish(
            Prices(
                verdict=verdict_on(items, rules.name) + _shared_changes(question) + caveat(ground),
                rules=rules.name,
                seed=study.seed,
                battles=ground.battles,
                items=items,
                overlay=str(overlay) if overlay else None,
            )
        )


def _shared_changes(question: _Question) -> str:
    """A weapon that is improved for everyone gains little on the ships that it is tried against."""
    fleets = (*question.hulls, *question.opponents)
    carried = {mount.type for fleet in fleets for mount in fleet.first_ship.mounts}
    priced = carried & {item.kit.fitting.type for item in question.items.values()}
    for change in question.ground.brief.changes:
        _, section, name, key, *_ = (*change.address, "", "")
        if section == "weapons" and name in priced and key != "points":
            return (
                f" The stock ships have the changed {name} too. To price it against today's, "
                f"change a copy: --set weapons.new.like={name} --set weapons.new.{key}=VALUE."
            )
    return ""


def _appraise(question: _Question) -> dict[str, Priced]:
    ground = question.ground
    items = {name: item for name, item in question.items.items() if item.ships}
    if not items:
        return {}
    battles = ground.brief.study.n or max(_FEWEST, min(_MOST, _BATTLES // len(items)))
    fights = len(question.hulls) * len(question.opponents)
    planned = Appraisal.battles_for(fights + sum(len(i.ships) for i in items.values()), battles)
    with ground.sampler.workers.meter.stage("Battles", planned):
        appraisal = Appraisal(ground, question.hulls, question.opponents, battles)
        exchanges = appraisal.measure([item.ships for item in items.values()])
        return {
            name: _priced(ground, appraisal, item, exchange)
            for (name, item), exchange in zip(items.items(), exchanges, strict=True)
        }


def _priced(ground: Ground, appraisal: Appraisal, item: _Item, exchange: Exchange) -> Priced:
    ships, rules = item.ships, ground.brief.rules
    worths = appraisal.worths(ships, exchange.fit())
    fair = worths.estimate

    def by(names: Sequence[str]) -> dict[str, float]:
        return {name: round(worths.where(np.array(names) == name).fair, 2) for name in names}

    by_hull = by([ship.stock.name for ship in ships])
    by_opponent = by([ship.opponent.name for ship in ships])
    pick, others = exchange.fights[0].picks[0], appraisal.other_ways(ships, exchange)
    by_flying = {"the best way found": round(fair.value, 2)} if others else {}
    by_flying |= {way: round(worths.moved(changes).fair, 2) for way, changes in others.items()}
    spread = [round(fair.value, 2), *by_hull.values(), *by_opponent.values(), *by_flying.values()]
    evens = exchange.even_bouts()
    sample = [evolve(evens[at * len(evens) // 13], engagement=at, dice=at) for at in range(13)]
    return Priced(
        type=item.kit.fitting.type,
        class_=item.kit.fitting.class_,
        setting=mount_of(item.kit.fitting, rules).setting or None,
        mass=median_low(
            Kit(item.kit.fitting).mass(s.stock.first_ship.design, rules) for s in ships
        ),
        listed=median_low(ship.listed for ship in ships),
        fair=round(fair.value, 2),
        low=round(fair.low, 2),
        high=round(fair.high, 2),
        spread=(min(spread), max(spread)),
        by_hull=by_hull,
        by_opponent=by_opponent,
        by_flying=by_flying,
        trouble=_trouble(appraisal, item, exchange) if fair.high < 0 else None,
        flown=in_words(ground, pick),
        why=ground.why(sample),
    )


def _trouble(appraisal: Appraisal, item: _Item, exchange: Exchange) -> Trouble:
    """Whether its ships are clearly worth more than the same ships with that mass left empty."""
    [stripped] = appraisal.measure([[evolve(ship, fleet=ship.stripped) for ship in item.ships]])
    armed, empty = exchange.fit(), stripped.fit()
    weights = 1 / (armed.errors**2 + empty.errors**2)
    gain = np.average(empty.even - armed.even, weights=weights)
    return "mass" if gain > max(0.01, Z / np.sqrt(weights.sum())) else "useless"


def _idle(question: _Question, name: str) -> Priced:
    kit, rules = question.items[name].kit, question.ground.brief.rules
    designs = [hull.first_ship.design for hull in question.hulls]
    return Priced(
        type=kit.fitting.type,
        class_=kit.fitting.class_,
        setting=mount_of(kit.fitting, rules).setting or None,
        mass=median_low(kit.mass(design, rules) for design in designs),
        listed=median_low(listed_price(kit, design, rules) for design in designs),
        fair=0,
        low=0,
        high=0,
        spread=(0, 0),
        by_hull={},
        by_opponent={},
        by_flying={},
        trouble="useless",
        flown="",
        why=None,
    )
