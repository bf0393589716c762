"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from app.records.statistics import Statistics

BOM = "\ufeff".encode()  # Without it, Excel misreads every name that isn't ASCII.


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)
    return text.getvalue().encode()


def _as_text(cell: object) -> object:
    """A name that starts like a formula would be run as one."""
    if isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip()[:1] in tuple("=+-@"):
        return f"'{cell}"
    return cell


def statistics_rows(found: Statistics) -> Iterator[Sequence[object]]:
    yield "games with", "about", "statistic", "value"
    for company, totals in (("people", found.with_people), ("bots", found.with_bots)):
        for name, value in totals.model_dump(exclude={"bidding", "partners"}).items():
            yield company, "all", name, value
        for turn in totals.bidding:
            for name, value in turn.model_dump(exclude={"round", "place"}).items():
                yield company, f"round {turn.round}, seat {turn.place}", name, value
        for partner in totals.partners:
            yield company, partner.name, "games as partner", partner.games
            yield company, partner.name, "wins as partner", partner.wins
    for name, points in (("rating", found.ratings), ("accuracy", found.accuracy)):
        for point in points:
            yield "", sheet_time(datetime.fromtimestamp(point.at, UTC)), name, point.value


def sheet_time(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M:%S}"
