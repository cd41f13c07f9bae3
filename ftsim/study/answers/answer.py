"""What every study gives back."""

import json
from typing import Any

import attrs
from attrs import frozen
lazy import polars as pl


@frozen(kw_only=True)
class Answer:
    verdict: str
    """The answer in plain words."""
    question: str = ""
    """The study's title, if it has one."""
    notes: tuple[str, ...] = ()
    folder: str | None = None
    """Where the rows are stored, if they are."""

    def table(self) -> list[dict[str, Any]]:
        """The answer as flat rows."""
        raise NotImplementedError

    @property
    def frame(self) -> pl.DataFrame:

        return pl.DataFrame(self.table(), infer_schema_length=None)

    def to_json(self) -> dict[str, Any]:
        """What --json prints."""
        written: dict[str, Any] = json.loads(json.dumps(attrs.asdict(self)))
        return written

    def __str__(self) -> str:
        return self.verdict
