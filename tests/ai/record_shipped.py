"""After a change to ai/, run `python -m tests.ai.record_shipped` to make it ftsim's own."""

import json

from ftsim.doctrine.loader.shipped import RECORD
from ftsim.engine.native.meaning import meaning_of
from ftsim.model.reading.files import shipped_folder

if __name__ == "__main__":
    files = sorted(shipped_folder("ai").glob("*.py"))
    meanings = {path.name: meaning_of(path.read_text("utf-8")) for path in files}
    RECORD.write_text(json.dumps(meanings, indent=2) + "\n")
