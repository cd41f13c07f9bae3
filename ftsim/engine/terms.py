"""The engine's vocabulary: what a system is for, how a ship or a battle ended, what went wrong."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple, Self

NOBODY = -1
"""In place of the id of a ship or flight, or the number of a system."""
NEVER = 1_000_000
UNLIMITED = -1
USUAL, HOLD = -1, 0
"""To spend on a shot: as much as may be, and nothing, which is not to fire."""
BY_THRUST, BY_SHOTS = -2, -3
"""In place of the number of the gauge that pays for an order."""
NORTH, EAST, SOUTH, WEST, BY_FTL = 1, 2, 4, 8, 16


class Order(NamedTuple):
    """A ship's written order: points to starboard (port is negative), and the change of speed.

    Under vector movement it is a rotation and then a burn. engine/rules/vector.py packs any further
    steps into `accelerate`.
    """

    turn: int
    accelerate: int


class Term(IntEnum):
    """Files and results spell LEFT_THE_TABLE as "left-the-table"."""

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def of(cls, word: str) -> Self:
        return cls[word.upper().replace("-", "_")]


class Role(Term):
    DRIVE = 0
    FIRE_CONTROL = 1
    SCREEN = 2
    WEAPON = 3
    AREA_FIRE_CONTROL = 4
    BAY = 5
    MAGAZINE = 6
    IDLE = 7
    FTL = 8
    MINELAYER = 9
    MINESWEEPER = 10
    POWER_CORE = 11
    BRIDGE = 12
    LIFE_SUPPORT = 13
    TURRET = 14
    DEVICE = 15


CORE_SYSTEMS = (Role.POWER_CORE, Role.BRIDGE, Role.LIFE_SUPPORT)
"""Where a ship has them, they are its first systems, in this order."""


class Terrain(Term):
    ASTEROID = 0
    DUST = 1
    METEORS = 2


class Sweep(Term):
    ATTACKS = 0
    NOTHING = 1
    SWEPT = 2


class Cause(Term):
    """Of harm that no weapon did. These are numbered after the weapons."""

    EVENT = 0
    ASTEROID = 1
    DUST = 2
    METEORS = 3
    JUMP = 4
    CORE_SYSTEMS = 5
    EXPLOSION = 6


class Reading(Term):
    """How to find a number that formulas read of a ship."""

    DRIVE_HITS = 0
    GENERATORS = 1
    SPEED = 2
    TURNED = 3
    DAMAGE = 4
    ARMOUR = 5
    FIRE_CONTROLS = 6
    TURN = 7
    TAKEN = 8
    OVERFLOW = 9
    SHOTS = 10
    WORKING = 11
    NEARBY = 12
    OWN = 13
    GAUGE = 14


class Moment(Term):
    TURN_START = 1
    ORDERS = 2
    FIRING = 4
    HIT = 8
    THRESHOLD = 16
    FAILED_CHECK = 32
    KNOCKED_OUT = 64
    REPAIR = 128
    DESTROYED = 256
    TURN_END = 512


class Deed(Term):
    ADD = 0
    TAKE = 1
    SET = 2
    DAMAGE = 3
    CHECK = 4
    MEND = 5


class Route(Term):
    """Of the damage that the first layer of armour may not stop."""

    NONE = 0
    NEXT = 1
    EACH = 2
    SYSTEMS = 3


class Regrowth(Term):
    LOST = 0
    NOTHING = 1
    RESTORED = 2


class Standing(Term):
    """The state that a ship is scored in."""

    INTACT = 0
    DAMAGED = 1
    CRIPPLED = 2
    FLED = 3
    FLED_DAMAGED = 4
    ACROSS = 5
    ACROSS_CRIPPLED = 6
    LOST = 7
    LOST_TO_FIGHTERS = 8


class Covers(Term):
    OWN_SHIP = 0
    WITH_AREA_FIRE_CONTROL = 1
    FRIENDS = 2
    AREA = 3
    FLAK = 4


class Kind(Term):
    FIGHTERS = 0
    MISSILES = 1
    SALVOS = 2


class Caught(Term):
    NO_REPLY = 0
    ESCAPES = 1
    DOGFIGHT = 2


class Fate(Term):
    SURVIVED = 0
    NOT_ARRIVED = 1
    DESTROYED = 2
    LEFT_THE_TABLE = 3
    EXITED = 4
    JUMPED = 5
    WITHDRAWN = 6
    LEFT_OUT = 7
    STRUCK = 8
    """This and the rest count as lost, as DESTROYED does."""
    ADRIFT = 9
    BLOWN_UP = 10
    WRECKED = 11


LOST_FATES = tuple(fate.word for fate in Fate if fate == Fate.DESTROYED or fate >= Fate.STRUCK)


class Reason(Term):
    NO_SHIPS = 0
    EXIT = 1
    EXIT_STOPPED = 2
    TARGET_DESTROYED = 3
    BROKE = 4
    HELD_OUT = 5
    POINTS = 6
    TIME_OUT = 7
    LOSSES = 8
    TARGET_FLED = 9
    SCORE = 10


class Need(Enum):
    """What a battle may have, for which code is compiled only then."""

    VECTOR = auto()
    HAZARDS = auto()
    COVER = auto()
    ROLLING = auto()
    JUMP_DANGER = auto()
    CORE_SYSTEMS = auto()
    SCORES = auto()
    ANGLES = auto()
    INTRICACY = auto()
    AREAS = auto()


class Hook(IntEnum):
    """The decisions that a doctrine can make, each a function of this name in its file."""

    PLAN = 0
    HELM = 1
    URGENCY = 2
    FIRE = 3
    REPAIR = 4
    LAUNCH_FIGHTERS = 5
    LAUNCH_MISSILES = 6
    FLY_FIGHTERS = 7
    FLY_MISSILE = 8
    ATTACK = 9
    DEFEND = 10
    ROLL_OVER = 11
    LAY_MINES = 12
    GIVE_ORDERS = 13


class Fault(IntEnum):
    NONE = 0
    RAISED = 1
    TOO_SHARP = 2
    TOO_MUCH_THRUST = 3
    BACKWARDS = 4
    CANNOT_JUMP = 5
    NOT_ITS_SYSTEM = 6
    NOT_READY = 7
    NOT_AN_ENEMY = 8
    NO_SHOT = 9
    NO_FIRE_CONTROL = 10
    TOO_FAR = 11
    TOO_MANY_LAUNCHES = 12
    NOT_REPAIRABLE = 13
    TOO_MANY_PARTIES = 14
    WRONG_ORDER = 15
    BAD_PUSH = 16
    NOT_IN_THE_RULES = 17
    CANNOT_ROLL = 18
    NOT_A_FRIEND = 19
    CORE_SYSTEM = 20
    CANNOT_GIVE = 21


class Act(IntEnum):
    """What a line of a doctrine's order sheet asks for."""

    AIM = 0
    LAUNCH = 1
    HOLD_STEADY = 2
    FLY = 3
    GO_HOME = 4
    STEER = 5
    STRIKE = 6
    ASSIGN = 7
    JUMP = 8
    ROLL = 9
    LAY = 10
    SCREEN = 11
    PRESS_ON = 12
    SNIPE = 13
    GIVE = 14
    AIM_ALL = 15


class Happening(Term):
    """What an entry of a replay's log records."""

    ARRIVES = 0
    MOVES = 1
    LEAVES = 2
    FIRES = 3
    DAMAGED = 4
    THRESHOLD = 5
    LOSES = 6
    LOSES_PARTIES = 7
    DESTROYED = 8
    REPAIRS = 9
    LAUNCHES = 10
    FLIES = 11
    LANDS = 12
    TARGETS = 13
    SHOT_DOWN = 14
    EXPIRES = 15
    ABORTS = 16
    WARMS_UP = 17
    LOST = 18
    HARMED = 19
    DODGES = 20
    NO_LOCK = 21
    ROLLS = 22
    LAYS = 23
    SWEEPS = 24
    SETS_OFF = 25
    CORE_HIT = 26
    RECOVERS = 27
    FAILS_TO_JUMP = 28
    SCREENS = 29
    PRESSES_ON = 30
    SNIPES = 31
    ORDERS = 32
    CHANGES = 33
    SOAKS = 34
    REACTS = 35
    BURSTS = 36
    REGROWS = 37
    SYSTEM_HITS = 38
    SPENDS = 39
    MENDS = 40
