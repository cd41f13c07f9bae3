"""Annotated classes as blocks of memory that compiled code reads like ordinary objects.

A struct is passed as one pointer and needs no reference counting, a battle is reset by copying a
block, and a doctrine gets the battle itself under a type that cannot write or see secrets.
"""

from ftsim.engine.native.memory import lowering as lowering  # teaches Numba the types
