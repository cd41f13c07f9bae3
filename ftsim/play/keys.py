"""The hash that names a match and its inputs. Stored results hold these, so it must not change."""

import hashlib
import json
from typing import Any


def hash_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
