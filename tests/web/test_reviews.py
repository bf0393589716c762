"""The review, from the first request to the profile, with the real engine behind it."""

import asyncio
import json
import threading

import pytest
from sqlalchemy import select, update

from app.bots.worker import WorkerFailed
from app.db.record_schema import grades, reviews
from app.records import reviews as queue
from app.records.egn.write import write_file
from tests.notation import game_of, rules
from tests.records.played import NAMES, four_guests, played, put_on_record, record_of

SHORT = rules(deals=1, stick_the_dealer=True)


def blundered(ids):
    """Ann passes on five top trumps, twice over, and the deal is thrown in."""
    return record_of(game_of("Jh Jd Ah Kh Qh", "9h", "pass," * 8), ids)


def reviewed(person, game):
    while (answer := person.get(f"/api/games/{game}/review")).status_code == 202:
        assert 0 <= answer.json()["progress"] <= 1
    return answer.raise_for_status().json()


def rows(server, query):
    return server.run(server.database.read(lambda db: db.execute(query).all()))


class Engine:
    """Stands between a server and the shared server's engine, to count, hold or fail its calls."""

    def __init__(self, server, real):
        self.calls, self.failures = 0, 0
        self.called, self.released = threading.Event(), threading.Event()
        self._real = real
        server.site.reviews.reviewer.review = self._review

    async def _review(self, steps, on_progress):
        self.calls += 1
        on_progress(0.25)
        self.called.set()
        while not self.released.is_set():
            await asyncio.to_thread(self.released.wait, 0.05)
        if self.calls <= self.failures:
            raise WorkerFailed("The worker stopped.")
        return await asyncio.to_thread(
            self._real.run, self._real.site.reviews.reviewer.review(steps)
        )


def test_a_blunder_reaches_the_review_the_file_and_the_profile(server):
    (ann, bob, *_), ids = four_guests(server)
    game = put_on_record(server, blundered(ids))
    assert "[??]" not in ann.get(f"/api/games/{game}/egn").text
    assert ann.get(f"/api/games/{game}/review").status_code == 202
    review = reviewed(ann, game)
    first = review["verdicts"][0]
    assert (first["move"], first["better"], first["grade"]) == ("pass", "order alone", "blunder")
    assert review == bob.get(f"/api/games/{game}/review").json()
    assert [person["id"] for person in review["people"]] == ids

    bidding = ann.get(f"/api/games/{game}/egn").json()["deals"][0]["phases"][0]
    assert bidding["callAnnotations"]["0"][0].startswith("[??] Blunder")
    figures = ann.get(f"/api/players/{ann.id}/statistics").json()
    assert [point["value"] for point in figures["accuracy"]] == [review["people"][0]["accuracy"]]
    assert [(lapse["game"], lapse["move"]) for lapse in figures["lapses"]] == [(game, "pass")]
    assert bob.get(f"/api/players/{ann.id}/statistics").json()["lapses"] == []


@pytest.mark.parametrize("by", ["stand_in", "timeout", "hint"])
def test_a_move_that_was_not_the_players_own_is_never_graded(server, by):
    (ann, *_), ids = four_guests(server)
    record = blundered(ids)
    for decision in record.deals[0].moves[::4]:
        decision["by"] = by
    review = reviewed(ann, put_on_record(server, record))
    assert {(v["graded"], v["grade"]) for v in review["verdicts"] if v["seat"] == 0} == {
        (False, None)
    }
    figures = ann.get(f"/api/players/{ann.id}/statistics").json()
    assert figures["accuracy"] == figures["lapses"] == []
    assert "No decision of theirs was graded" in ann.get(f"/games/{record.id}").text


def test_whoever_takes_over_a_seat_answers_for_their_own_moves_only(server):
    (ann, *_), ids = four_guests(server)
    record = blundered(ids)
    record.seats[0].bot = "casual"
    record.deals[0].moves[0] |= {"by": "bot", "player": None}
    review = reviewed(ann, put_on_record(server, record))
    assert (review["players"][0]["decisions"], review["people"][0]["decisions"]) == (2, 1)


def test_an_import_is_reviewed_for_nobodys_profile(server):
    ann, document = server.guest(), json.loads(write_file(played(3, house=SHORT), NAMES))
    del document["deals"][0]["initialState"]["playerCards"]
    [game] = ann.post("/api/games/import", json=document).json()["games"]
    review = reviewed(ann, game["id"])
    assert review["verdicts"]
    assert review["people"] == ann.get(f"/api/players/{ann.id}/statistics").json()["accuracy"] == []


def test_two_processes_share_one_review_and_one_takes_over_when_the_other_dies(
    launch, database_url, server, monkeypatch
):
    monkeypatch.setattr(queue, "REPORT_EVERY", 0.01)
    monkeypatch.setattr(queue, "CLAIM_SECONDS", 3600)
    first, second = launch(database_url), launch(database_url)
    dying, surviving = Engine(first, server), Engine(second, server)
    surviving.released.set()
    (ann, *_), ids = four_guests(first)
    game = put_on_record(first, blundered(ids))
    ann.get(f"/api/games/{game}/review")
    dying.called.wait()
    while ann.on(second).get(f"/api/games/{game}/review").json()["progress"] != 0.25:
        pass
    assert surviving.calls == 0

    first.stop()
    second.run(
        second.database.write(lambda db: db.execute(update(reviews).values(claimed_until=0)))
    )
    assert reviewed(ann.on(second), game)["verdicts"][0]["grade"] == "blunder"
    assert (dying.calls, surviving.calls) == (1, 1)
    assert len(rows(second, select(grades))) == 4


def test_a_failure_is_retried_then_told_and_may_be_asked_again(launch, server):
    site = launch()
    engine = Engine(site, server)
    engine.failures = queue.ATTEMPTS + 1
    engine.released.set()
    (ann, *_), ids = four_guests(site)
    game = put_on_record(site, blundered(ids))
    while (answer := ann.get(f"/api/games/{game}/review")).status_code == 202:
        pass
    assert (answer.status_code, engine.calls) == (503, queue.ATTEMPTS)
    assert reviewed(ann, game)["verdicts"]


def test_the_queue_is_bounded_and_only_starting_a_review_counts_against_the_rate(
    launch, server, monkeypatch
):
    monkeypatch.setattr(queue, "MAX_QUEUE", 2)
    monkeypatch.setattr(queue, "HOLD", 0)
    site = launch(rate_limits=True)
    engine = Engine(site, server)
    (ann, bob, *_), ids = four_guests(site)
    paths = [f"/api/games/{put_on_record(site, blundered(ids))}/review" for _ in range(3)]
    assert [ann.get(path).status_code for path in paths] == [202, 202, 503]
    engine.called.wait()
    assert ann.get(paths[1]).json() == {"progress": 0, "ahead": 1}
    assert {ann.get(paths[0]).status_code for _ in range(61)} == {202}
    assert [bob.get(paths[2]).status_code for _ in range(61)] == [503] * 60 + [429]
