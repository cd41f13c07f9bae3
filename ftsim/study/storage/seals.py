"""Checksums that stored files carry within them, so that any change to one shows.

They guard against accidents and edits. Anybody can work one out, so they prove nothing to a
stranger, who should repeat the command instead.
"""

import hashlib
import json
from typing import Any

from ftsim.play.keys import hash_of

_MARK = b"ftsim-seal:"
BLANK = _MARK + b"0" * 64
"""A part is written with this in its metadata, and the seal then takes its place."""


def sealed_json(table: dict[str, Any]) -> bytes:
    """The seal is of the values, so layout and line endings may change."""
    return json.dumps(table | {"seal": hash_of(table)}).encode()


def unsealed(raw: Any) -> dict[str, Any] | None:
    """The table that was sealed, or None if `raw` is anything else."""
    if not isinstance(raw, dict):
        return None
    table = {key: value for key, value in raw.items() if key != "seal"}
    return table if raw.get("seal") == hash_of(table) else None


def sealed_part(content: bytes, name: str, key: str, seed: int) -> bytes:
    """The seal holds only under this file name, for this matchup's key and this seed."""
    before, _, rest = content.rpartition(_MARK)
    after = rest[len(BLANK) - len(_MARK) :]
    digest = hashlib.sha256(json.dumps([name, key, seed, len(before)]).encode())
    digest.update(before)
    digest.update(after)
    return b"".join([before, _MARK, digest.hexdigest().encode(), after])
