"""Saving games, reading them back, and what they add up to, on both databases."""

import pytest
from sqlalchemy import func, insert, select

from app.db import record_schema
from app.db.schema import players
from app.players.accounts import absorb
from app.players.identity import Player
from app.records import history, store
from app.records.egn.read import read_file
from app.records.egn.write import write_file
from app.records.record import SeatRecord, final_deals
from app.records.statistics import statistics
from app.records.stored import Stored
from app.refusal import Refusal
from tests.notation import game_of, rules, then
from tests.records.played import NAMES, played, record_of

FOUR = ("ann", "bob", "cy", "di")


@pytest.fixture
def db(database):
    with database.writer.begin() as connection:
        if not database.file:  # A test plays its games inside this one transaction.
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        people = [{"id": id, "name": id.title(), "created_at": 0} for id in (*FOUR, "eve", "guest")]
        connection.execute(insert(players), people)
        yield connection


def save(db, *records):
    for record in records:
        store.save_game(db, record, final_deals(record))


def give_import(db, owner):
    [record] = read_file(write_file(played(99), NAMES))
    store.save_imports(db, owner, [Stored.of(record)])
    return record.id


def ids(db, player, *shelves, **options):
    return [game.id for game in history.page(db, player, shelves, **options).games]


def lone_march():
    """Di deals, and Bob calls spades alone in round two and takes every trick."""
    hands = "9c Tc Qc Kc Ac / Js Jc As Ks Qs / 9d Td Qd Kd Ad"
    game = game_of(hands, "9h", "pass, pass, pass, pass, pass, call s alone")
    for lead, trump, other in zip(*(hand.split() for hand in hands.split("/")), strict=True):
        cards = [lead, trump, other] if game.deal.turn == 0 else [trump, other, lead]
        game = then(game, ", ".join(f"play {card}" for card in cards))
    return game


def test_a_record_comes_back_as_it_was_saved(db):
    record = played(1, ("ann", None, "cy", None))
    save(db, record)
    assert history.load(db, record.id) == (record, {"ann": "Ann", "cy": "Cy"})


def test_pages_cover_every_game_once_even_those_of_one_instant(db):
    same = played().finished_at
    save(db, *(played(n, moves=1, finished_at=same) for n in range(7)))
    seen, place = [], None
    while True:
        page = history.page(db, "ann", before=place, length=3)
        seen += [game.id for game in page.games]
        if not (place := page.next):
            break
    assert seen == [f"game{n}" for n in reversed(range(7))]


def test_filters_combine(db):
    seatings = [FOUR, ("ann", "cy", "bob", "di"), ("ann", "eve", "cy", None)]
    records = [played(n, seatings[n % 3], table=f"T{n % 2}") for n in range(12)]
    save(db, *records)
    won = [r.id for r in reversed(records) if r.winner == 0 and r.seats[2].players == ["cy"]]
    assert won
    assert ids(db, "ann", "partner:cy", "result:won") == won
    assert ids(db, "ann", "opponent:bot", "table:T0") == ["game8", "game2"]
    assert ids(db, "ann", "partner:bob", "opponent:eve") == []
    assert ids(db, "eve", since=records[8].finished_at.timestamp()) == ["game11", "game8"]


def test_a_call_is_counted_by_its_seat_and_round(db):
    save(db, record_of(lone_march()))
    bob, cy = (statistics(db, id, own=True).with_people for id in ("bob", "cy"))
    assert {(b.round, b.place): (b.bids, b.calls, b.made) for b in bob.bidding if b.bids} == {
        (1, 2): (1, 0, 0),
        (2, 2): (1, 1, 1),
    }
    assert (bob.loners, bob.loners_made, bob.lone_marches, bob.marches) == (1, 1, 1, 0)
    assert (cy.deals, cy.defences, cy.euchres, cy.calls) == (1, 1, 0, 0)
    assert bob.games == 0  # It was called off.


def test_a_deal_counts_for_a_partner_who_sat_it_out_without_a_word(db):
    def silent(record):
        return any(len({move["seat"] for move in deal.moves}) < 4 for deal in record.deals)

    record = next(filter(silent, (played(n, house=rules("standard")) for n in range(20))))
    save(db, record)
    deals = {statistics(db, id, own=True).with_people.deals for id in FOUR}
    assert deals == {len(record.deals)}


@pytest.mark.parametrize(("by", "calls"), [("stand_in", 0), ("timeout", 0), ("hint", 1)])
def test_a_call_that_a_bot_made_for_me_is_not_mine(db, by, calls):
    record = record_of(lone_march())
    record.deals[0].moves[5]["by"] = by
    save(db, record)
    bob = statistics(db, "bob", own=True).with_people
    assert (bob.calls, bob.loners, bob.lone_marches) == (calls,) * 3


def test_totals_add_up_and_games_with_bots_are_apart(db):
    records = [played(n) for n in range(5)]
    save(db, *records, played(5, ("ann", None, None, None)))
    give_import(db, "ann")
    found = statistics(db, "ann", own=True)
    wins = sum(record.winner == 0 for record in records)
    calls = [d for record in records for d in final_deals(record) if d.maker == 0]
    made = [d for d in calls if sum(trick.winner % 2 == 0 for trick in d.tricks) >= 3]
    people = found.with_people
    assert (people.games, people.wins, found.with_bots.games) == (5, wins, 1)
    assert (people.calls, people.made, people.euchred) == (
        len(calls),
        len(made),
        len(calls) - len(made),
    )
    assert [(each.name, each.games, each.wins) for each in people.partners] == [("Cy", 5, wins)]
    assert statistics(db, "ann", own=False).with_people.partners == []


def test_an_account_takes_over_a_guests_games_as_if_it_had_played_them(db):
    def games(guest):
        took_over = played(4, ("bob", "cy", "di", guest))
        took_over.seats[3] = SeatRecord(players=["eve", guest])
        return [
            played(0),
            played(1, (guest, "bob", "cy", "di")),
            played(2, (guest, "bob", "ann", "di")),  # Both sat in these two.
            played(3, ("ann", guest, "cy", None)),
            took_over,
        ]

    def everything():
        return [
            (statistics(db, id, own=True).model_dump(), rows)
            for id in (*FOUR, "eve", "guest")
            for rows in [set(db.execute(select(record_schema.shelves).filter_by(player=id)))]
        ]

    def in_order(found):
        for figures, _ in found:
            for totals in (figures["with_people"], figures["with_bots"]):
                totals["partners"].sort(key=str)
        return found

    with db.begin_nested() as imagined:
        save(db, *games("ann"))
        wanted = in_order(everything())
        imagined.rollback()
    save(db, *games("guest"))
    imported = give_import(db, "guest")
    store.merge_player(db, "guest", "ann")
    absorb(db, "guest", Player("ann", "Ann"))

    assert history.load_for(db, imported, "ann")
    store.delete_imports(db, "ann")
    assert in_order(everything()) == wanted
    record, names = history.load(db, "game1")
    assert record == games("ann")[1]
    assert names["ann"] == "Ann"


def test_forgetting_a_player_leaves_the_others_their_games(db):
    save(db, played())
    mine, theirs = give_import(db, "ann"), give_import(db, "bob")
    records = store.known_records(db, store.games_of(db, "ann"))
    assert [record["id"] for record in records] == ["game0", mine]
    store.forget_player(db, "ann")
    assert ids(db, "ann") == []
    assert statistics(db, "ann", own=True).with_people.deals == 0
    assert ids(db, "bob") == [theirs, "game0"]
    assert db.scalar(select(func.count()).select_from(record_schema.games)) == 2
    with pytest.raises(Refusal):
        history.load(db, mine)
