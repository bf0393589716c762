"""A record as the `games` table holds it."""

import zlib
from typing import NamedTuple

from pydantic import TypeAdapter

from app.records.record import DealRecord, Record, Summary

_DEALS = TypeAdapter(list[DealRecord])


class Stored(NamedTuple):
    id: str
    summary: str
    deals: bytes

    @classmethod
    def of(cls, record: Record) -> "Stored":
        summary = record.model_dump_json(exclude={"deals"}, exclude_defaults=True)
        return cls(record.id, summary, zlib.compress(_DEALS.dump_json(record.deals), 1))

    def record(self) -> Record:
        summary = Summary.model_validate_json(self.summary)
        deals = _DEALS.validate_json(zlib.decompress(self.deals))
        return Record.model_construct(**vars(summary), deals=deals)
