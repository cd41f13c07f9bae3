"""One ship from ftShipBuilder, as a Continuum design."""

from collections.abc import Iterator

from attrs import define

from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.ships.builder.arcs import arcs_of, stated_arcs
from ftsim.model.ships.builder.mass import rounded
from ftsim.model.ships.builder.saved import Group, Hull, Item, Ship
from ftsim.model.ships.builder.ship import Translation
from ftsim.model.ships.design import Fitting
from ftsim.model.ships.shipyard import Build

_SAME = ("graser", "phaser", "emp", "gatling", "particle", "meson", "pulser", "gravitic", "fusion")
_WEAPONS = {
    **{name: name for name in (*_SAME, "beam", "submunition", "mkp", "ads", "amt", "missile")},
    "plasmacannon": "plasma-cannon",
    "needle": "needle-beam",
    "torpedopulse": "pulse-torpedo",
    "kgun": "k-gun",
    "pbl": "plasma-bolt-launcher",
    "rocketpod": "rocket-pod",
    **{f"spinal{kind}": f"spinal-{kind}" for kind in ("beam", "plasma", "singularity")},
}
_CLASSED = ("beam", "graser", "phaser", "emp", "gravitic", "plasmacannon", "needle", "kgun", "pbl")
_SYSTEMS = {
    **{
        name: name
        for name in ("ecm", "holofield", "ortillery", "grapeshot", "screen", "adfc", "ftl")
    },
    "firecontrol": "fire-control",
    "stealthfield": "stealth-field",
    "launchtube": "launch-tube",
    "damagecontrol": "repair-party",
}
_REFUSED = ("minelayer", "minesweeper")
_OPTIONS = {
    **dict.fromkeys(("firecontrol", "adfc", "ftl"), ("advanced",)),
    **dict.fromkeys(("torpedopulse", "kgun"), ("short", "long")),
    "screen": ("advanced", "area"),
    "ecm": ("area",),
    "graser": ("heavy", "highIntensity"),
    "needle": ("class 2", "class 3", "class 4"),
    "missile": ("er",),
    "hangar": ("isRack",),
    "launchtube": ("catapult",),
}
_FIGHTERS = {
    **{name: name for name in ("standard", "interceptor", "attack", "torpedo", "graser", "plasma")},
    **{name: name for name in ("mkp", "light")},
    "lightinterceptor": "light+interceptor",
    "lightattack": "light+attack",
}
_MODS = {name.replace("-", ""): name for name in ("heavy", "fast", "long-range", "ftl", "robot")}
_STAND_INS = {
    "ftl": "its FTL fighters start aboard, as others do.",
    "robot": "its robot fighters make their second move after the ships, as others do.",
}


@define
class ContinuumTranslation(Translation):
    def plays(self, kind: str) -> bool:
        is_known = kind in (*_WEAPONS, *_SYSTEMS, "turret") or super().plays(kind)
        return is_known and kind not in _REFUSED

    def options_of(self, kind: str) -> tuple[str, ...]:
        return _OPTIONS.get(kind) or super().options_of(kind)

    def fit(self, item: Item, others: list[Item]) -> None:
        turrets = [other for other in others if other.kind == "turret"]
        labels = [
            str(at) for at, each in enumerate(turrets, 1) if each is item or item.id in each.weapons
        ]
        if item.kind == "turret":
            weapons = [other.id for other in others if other.kind in _WEAPONS]
            for name in item.weapons:
                if name not in weapons:
                    raise (item.place / "weapons").error(
                        f'"{name}" is the id of no weapon that a turret can hold. Remove it.'
                    )
            self.add(item, "turret", arcs=_named(stated_arcs(item)), turret=labels[0])
        elif item.kind in _WEAPONS:
            self._arm(item, labels[0] if labels else "")
        elif item.kind in _SYSTEMS:
            self._equip(item)
        else:
            super().fit(item, others)

    def _arm(self, item: Item, turret: str) -> None:
        name = "heavy-" * item.heavy + "er-" * (item.modifier == "er") + _WEAPONS[item.kind]
        settings = [item.mode, item.range, item.modifier]
        if item.highIntensity and item.heavy:
            settings.append("high-intensity")
        elif item.highIntensity:
            self.notes.append(
                "only a heavy graser can be high-intensity, so a plain one costs 3 a mass, where "
                "the ship builder charges 4."
            )
        self.add(
            item,
            name,
            class_=(item.class_ or 1 if item.kind == "needle" else item.needed("class"))
            if item.kind in _CLASSED
            else None,
            arcs=None if turret or item.kind.startswith("spinal") else _named(self._covered(item)),
            setting=next((s for s in settings if s not in ("undefined", "none", "er")), None),
            turret=turret,
        )

    def _covered(self, item: Item) -> tuple[str, ...]:
        if item.kind in ("emp", "gravitic") and item.needed("class") == 1:
            return ("all",)
        if item.kind in ("beam", "kgun", "torpedopulse", "mkp"):
            return arcs_of(item, self.notes)
        return stated_arcs(item)

    def _equip(self, item: Item) -> None:
        name = "advanced-" * item.advanced + "area-" * item.area + _SYSTEMS[item.kind]
        if name not in ("screen", "ftl"):  # which a design states by keys of their own
            for _ in range(item.level):
                self.add(item, name)
        if item.catapult:
            self.add(item, "catapult")

    def fighter_type(self, group: Group, kravak: bool) -> str:
        mods = [_MODS.get(plain(mod)) for mod in group.mods]
        others = [mod for mod, known in zip(group.mods, mods, strict=True) if not known]
        others += [group.type] * (plain(group.type) not in _FIGHTERS)
        others += [group.skill] * (group.skill not in ("standard", "ace", "turkey"))
        self.unsupported += [f"fighters ({other})" for other in others]
        self.notes += [note for mod, note in _STAND_INS.items() if mod in mods]
        skill = [group.skill] * (group.skill != "standard")
        return "+".join([_FIGHTERS.get(plain(group.type), ""), *filter(None, mods), *skill])

    def take_hull(self, ship: Ship, hull: Hull, regenerates: bool, place: Place) -> None:
        if hull.stealth > 2:
            raise (place / "stealth").error("must be 0, 1 or 2.")
        names = [f"stealth-hull-{hull.stealth}"] * bool(hull.stealth) + ["flaw"] * ship.flawed
        self.fittings += [Fitting(type=name, place=place) for name in names]

    def notes_on(self, built: Build) -> Iterator[str]:
        """Where the builder's total differs for a known reason."""
        design, items = built.design, built.price.items
        advanced = sum(mount.type == "advanced-screen" for mount in built.mounts)
        theirs = design.screens * max(3, rounded(design.mass * 0.05))
        theirs += advanced * max(3, rounded(design.mass * 0.075))
        ours = sum(item.mass for item in items if "screen" in item.name and "area" not in item.name)
        if ours != theirs:
            yield (
                f"the mass of its screens is {ours:g} by the book and {theirs} in the ship "
                "builder, which rounds each level on its own and makes it at least 3."
            )
        if len(built.rows) == 3 and sum(built.rows) < 4:
            yield "a hull of under 4 boxes costs 2 a box by the book, and 3 in the ship builder."


def _named(arcs: tuple[str, ...]) -> tuple[str, ...]:
    return ("all",) if len(arcs) == 6 else tuple(map(plain, arcs))
