"""Reading a question about ships: its rules, its engagements and the designs that it names."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from ftsim.doctrine.loader.finding import find_doctrine
from ftsim.errors import InputError
from ftsim.model.reading.files import is_file, locate, stand_in_note
from ftsim.model.reading.names import find, plain
from ftsim.model.reading.place import Place
from ftsim.model.rules.stacking import (
    edition_of,
    editions,
    layers_of,
    rule_stand_ins,
    rules_seen_from,
)
from ftsim.model.scenario.changes import Change
from ftsim.model.scenario.engagements import STANDARD, read_engagements
from ftsim.model.scenario.fielding import changed_design
from ftsim.model.scenario.loading import rules_for
from ftsim.model.scenario.written import BEST, DEFAULT_RULES
from ftsim.model.ships.catalogue import (
    Catalogue,
    check_edition,
    read_designs,
    stock_designs,
    stock_refits,
)
from ftsim.model.ships.design import Design
from ftsim.model.ships.shipyard import Build, checked_build
from ftsim.study.engagements.fleets import Fleet
from ftsim.study.question.cases import changes_in, folder_of, origin_of
from ftsim.study.question.spec import Study


class Brief:
    def __init__(self, study: Study) -> None:
        self.study, self.changes = study, changes_in(study)
        self.files: list[str] = []
        self.notes: list[str] = []
        own_rules, path = self._unasked_rules()
        self._own_rules, self._rules_path = (own_rules, path.parent), path
        self.rules = rules_for(path, own_rules, self.changes.in_order())
        self.files += self.rules.files
        self.notes += rule_stand_ins(self.rules)
        self._to_designs: list[Change] = []
        self._has_refits, self._seen = False, set[str]()
        doctrine = BEST
        for change in self.changes.in_order():
            if change.option == "--doctrine" and not change.key:
                doctrine = change.value
            elif not (change.is_rule or change.option == "--rules"):
                self._take(change)
        self.doctrine, self.flying = doctrine, find_doctrine(doctrine, Place("--doctrine"))
        own = study.engagements and self._path(study.engagements, "engagements")
        self.family = read_engagements(own or STANDARD)
        self.files += [str(own)] * bool(own)

    def field(self, key: str) -> list[Fleet]:
        """The "opponents" or the "hulls" of this edition."""
        edition = self.rules.edition
        for family in (self.family, read_engagements()):
            for name in family.fields:
                (family.place / "fields" / name).choose(name, [*editions(), edition], "edition")
            if (field := family.fields.get(edition)) and getattr(field, key):
                folder = Path(family.place.file).parent
                return self.fleets(getattr(field, key), folder, field.place / key)
        raise (self.family.place / "fields" / edition / key).error(
            f"is missing, and {edition} has no stock designs. Name some, in a file given with "
            "--engagements. `ftsim new engagements` writes one."
        )

    def entrants(self) -> list[Fleet]:
        study = self.study
        folder, place = self._beside("designs"), study.place / "designs" if study.file else Place()
        return self.fleets(study.designs, folder, place, study.fleets)

    def stock(self) -> list[Fleet]:
        """Every stock warship, but for refits."""
        stock = stock_designs(self.rules.edition).items()
        names = [n for n, design in stock if design.kind == "warship" and not n.endswith("-refit")]
        return [self._stock(name, Place()) for name in names]

    def fleets(
        self, names: Sequence[str], folder: Path, place: Place, whole: bool = False
    ) -> list[Fleet]:
        """Each under a name of its own."""
        found: dict[str, Fleet] = {}
        for at, name in enumerate(names):
            if find(name, names[:at]):
                raise place.error(f'"{name}" is named twice. Keep one.')
            path = self._design_file(name, folder)
            for fleet in self._in_file(path, whole) if path else [self._stock(name, place)]:
                title = fleet.name
                while plain(title) in found:
                    title += f" ({path.stem if path else 'stock'})"
                found[plain(title)] = evolve(fleet, name=title)
        return list(found.values())

    def rules_from(self, folder: Path) -> str:
        """How a file in that folder must name the rules, without any --set."""
        specs = [(str(change.value), Path()) for change in self.changes.by("--rules")]
        if not specs or edition_of(layers_of(specs[0][0])) is None:
            specs.insert(0, self._own_rules)
        return "+".join(rules_seen_from(folder, *each) for each in specs)

    def check_changes(self) -> None:
        """Once every design has been read."""
        for change in self._to_designs:
            place = Place(change.origin, change.path[:2])
            place.choose(str(change.path[1]), sorted(self._seen), "design", " in this study")

    def note_idle_changes(self, fleets: Iterable[Fleet]) -> None:
        """Those to a weapon that is not aboard these, nor the model for one that is."""
        aboard = {m.type for fleet in fleets for built, _ in fleet.lines for m in built.mounts}
        used = {n: w for n, w in self.rules.weapons.items() if n in aboard or not w.is_mounted}
        for change in (each for each in self.changes if each.address[1] == "weapons"):
            with suppress(InputError):  # if the rules cannot do without it, it takes effect
                others = self.changes.without(change).in_order()
                without = rules_for(self._rules_path, self._own_rules[0], others).weapons
                if without != self.rules.weapons and used.items() <= without.items():
                    self.notes.append(f"{change} touches nothing here: no ship carries it.")

    def _unasked_rules(self) -> tuple[str, Path]:
        """Those that the first file or the stock designs are for, and the file that says so."""
        names, folder = self.study.designs, self._beside("designs")
        for path in filter(None, (self._design_file(name, folder) for name in names)):
            if own := read_designs(path).rules:
                return own, path
        known = {e: sum(bool(find(name, stock_designs(e))) for name in names) for e in editions()}
        return max(known, key=lambda each: (known[each], each == DEFAULT_RULES)), STANDARD

    def _take(self, change: Change) -> None:
        if change.address[1] == "designs" and change.path[2:]:
            self._to_designs.append(change)
        elif change.address[1:] == ("refit",) and isinstance(change.value, bool):
            if change.value and not stock_refits(self.rules.edition):
                raise InputError(f"{change}: {self.rules.edition} has no refits. Remove it.")
            self._has_refits = change.value
        elif change.option == "--doctrine":
            raise InputError(f"{change}: one doctrine flies every ship here. Give its name alone.")
        else:
            raise InputError(
                f"{change}: {self.study.command} takes changes to the rules, to designs.NAME.KEY "
                "and refit=true. To change the battles, give a file with --engagements."
            )

    def _beside(self, key: str) -> Path:
        return folder_of(self.study, origin_of(self.study, key)) or Path()

    def _path(self, name: str, key: str) -> Path:
        try:
            return locate(name.replace("\\", "/"), {}, "engagements", self._beside(key))
        except InputError as error:
            raise Place(origin_of(self.study, key)).error(str(error)) from None

    def _design_file(self, name: str, folder: Path) -> Path | None:
        """None for what can only be a stock design's name."""
        name = name.strip().replace("\\", "/")
        if Path(name).suffix.lower() in (".toml", ".json") or is_file(folder / f"{name}.toml"):
            return locate(name, {}, "design file", folder)
        return None

    def _in_file(self, path: Path, whole: bool) -> Iterator[Fleet]:
        file = read_designs(path, self.rules)
        check_edition(file.rules, path, self.rules)
        self.files.append(str(path))
        if stock := find(path.stem, stock_designs(self.rules.edition)):
            self.notes.append(stand_in_note(path, f"design {stock}"))
        self.notes += [f"{name} is left out: {why}" for name, why in file.refused.items()]
        if not file.designs:
            reasons = "".join(f"\n  {ship}: {why}" for ship, why in file.refused.items())
            raise InputError(f"{path}: has no design that ftsim can play.{reasons}")
        builds = {name: self._built(design, name) for name, design in file.designs.items()}
        for name, ships in (file.fleets if whole else {name: (name,) for name in builds}).items():
            if played := [builds[ship] for ship in ships if ship in builds]:
                yield Fleet.of(name, played)

    def _stock(self, name: str, place: Place) -> Fleet:
        name, design = Catalogue(self.rules).look_up(name, place)
        if self._has_refits and (refit := stock_refits(self.rules.edition).get(name)):
            return Fleet.of(name, [self._built(refit, name, f"{name}-refit")])
        return Fleet.of(name, [self._built(design, name)])

    def _built(self, design: Design, name: str, *other_names: str) -> Build:
        self._seen |= {name, *other_names}
        changed = changed_design(design, self._to_designs, name, *other_names)
        return checked_build(name, changed, self.rules)
