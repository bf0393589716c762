"""Tables whose first deal is known beforehand."""

from itertools import count

from app.rules.deal import new_deal
from app.rules.house import Options, resolve
from app.rules.shuffle import first_dealer, shuffle
from app.tables.opening import new_setup, open_table
from app.tables.setup import Place
from tests.client import catch_up, to_move

NAMES = ("Ann", "Bob", "Cy", "Di")


def stage(server, *, dealer=3, when=lambda deal: True, names=NAMES, rules=None, **table):
    """Four people's sockets, by seat, in a game whose first deal suits `when`."""
    rules = resolve("standard", Options(**rules or {}))
    seed = next(
        seed
        for seed in (f"{number:064x}" for number in count())
        if first_dealer(seed) == dealer
        and when(new_deal(rules, dealer, shuffle(seed, 1, rules.pack)))
    )
    people = [server.guest(name) for name in names]
    setup = new_setup(rules, people[0].id).but(seed=seed, **{"pace": "instant"} | table)
    for seat, person in enumerate(people):
        setup = setup.seating(seat, Place(player=person.id, since=setup.opened_at))
    code = server.run(server.database.write(open_table, setup))
    sockets = [person.connect(code) for person in people]
    sockets[0].do("start")
    catch_up(sockets)
    return sockets


def make(sockets, *moves):
    """Make these moves in turn. None is the first legal one."""
    for move in moves:
        mover = to_move(sockets)
        mover.move(move)
        catch_up([mover, *sockets])


def holds(seat, *cards):
    return lambda deal: set(cards) <= set(deal.hands[seat])


def low_cards(seat, number):
    return lambda deal: sum(card[0] in "9T" for card in deal.hands[seat]) == number
