"""Which facts a gun's dice read, and so which shots can share a table."""

from functools import lru_cache

from ftsim.model.reading.formula import Formula, parts_of
from ftsim.model.reading.schema import every_formula, names_read
from ftsim.model.rules.rule_set import Modifier
from ftsim.model.rules.weapons import Attack


class Reading:
    """Attacks with the same dice share one.

    `own` are the mount's gauges, and `angles` the facts that go with the target though they are
    not its own. `switches` are only names.
    """

    def __init__(
        self,
        attack: Attack,
        modifiers: tuple[Modifier, ...],
        own: frozenset[str],
        angles: frozenset[str],
        switches: frozenset[str],
    ) -> None:
        self.bonuses = [rule.hit for rule in modifiers if attack.hit and rule.hit]
        self.volley_rules = [*filter(None, [attack.volley, *(each.volley for each in modifiers)])]
        self.tests = [*filter(None, [attack.fires_when, *(m.fires_when for m in modifiers)])]
        self.stretches = tuple(rule.range for rule in modifiers if rule.range)
        changes = [part for rule in modifiers for part in (rule.dice, rule.damage, rule.per_hit)]
        of_a_hit = (attack.damage, attack.second_roll, attack.per_hit, attack.armour, *changes)
        of_a_volley = (*self.volley_rules, attack.volley_armour)
        self.bonus = names_read(*self.bonuses)
        self.hit = names_read(attack.hit) | {"bonus"}
        self.damage, self.volley = names_read(*of_a_hit), names_read(*of_a_volley)
        self.table = attack.attacks.names | self.hit | self.damage | self.volley
        dice = every_formula(attack.attacks, attack.hit, *self.bonuses, *of_a_hit, *of_a_volley)
        formulas = dice.union(self.tests, self.stretches)
        self.names = names_read(*formulas)
        names = sorted(self.names - switches)
        self.target = tuple(n for n in names if n.startswith("target.") or n in angles)
        self.firer = tuple(
            n for n in names if (n.startswith("firer.") or n in own) and n not in angles
        )
        self.of_target = parts_of(formulas, self.target, switches)
        self.of_firer = parts_of(formulas, self.firer, switches)
        self.of_both = parts_of(formulas, (*self.firer, *self.target), switches)
        """Firers, targets, or pairs of them, for which these come to the same are alike."""
        self.is_mixed = not {*self.of_both} <= {*self.of_firer, *self.of_target}
        self.of_range: tuple[Formula, ...] = parts_of(dice, ["range"], switches)


reading_of = lru_cache(maxsize=1024)(Reading)
