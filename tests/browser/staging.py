"""Tables whose first deal is known beforehand, and ways to drive their page."""

import json
from functools import cache
from itertools import count

from app.rules.deal import new_deal
from app.rules.house import Options, resolve
from app.rules.shuffle import first_dealer, shuffle
from app.tables.opening import new_setup, open_table
from app.tables.setup import Place
from tests.client import catch_up, to_move

NAMES = ("Ann", "Bob", "Cy", "Di")
ANY_MOVE = "[data-move]:not([aria-disabled], [data-move$=alone])"


def stage(server, *, dealer=3, when=lambda deal: True, names=NAMES, rules=None, **table):
    """Four people's sockets, by seat, in a game whose first deal suits `when`."""
    rules = resolve("standard", Options(**rules or {}))
    people = [server.guest(name) for name in names]
    seed = _seed(rules, dealer, when)
    setup = new_setup(rules, people[0].id).but(seed=seed, **{"pace": "instant"} | table)
    for seat, person in enumerate(people):
        setup = setup.seating(seat, Place(player=person.id, since=setup.opened_at))
    code = server.run(server.database.write(open_table, setup))
    sockets = [person.connect(code) for person in people]
    sockets[0].do("start")
    catch_up(sockets)
    return sockets


@cache
def _seed(rules, dealer, when):
    seeds = (f"{number:064x}" for number in count())
    dealing = (seed for seed in seeds if first_dealer(seed) == dealer)
    return next(s for s in dealing if when(new_deal(rules, dealer, shuffle(s, 1, rules.pack))))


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


def seated(visit, socket, **options):
    """The table's page, in a browser of this socket's person, once it is drawn."""
    page = visit(f"/t/{socket.code}", socket.person, **options)
    page.wait_for_selector("[data-screen]")
    return page


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def offer(page, move):
    """The button for a move, while that move is legal."""
    return page.locator(f'[data-move="{move}"]:not([aria-disabled])')


class Wire:
    """A page's socket, passed through the test so that it can be slowed or silenced."""

    def __init__(self, page):
        self.sent, self.holding, self.connections = [], False, 0
        self._silenced = set()
        page.route_web_socket("**/ws/tables/*", self._connect)

    def _connect(self, page_end):
        self.connections += 1
        number = self.connections
        self.page_end, self.server_end = page_end, page_end.connect_to_server()
        page_end.on_message(lambda text: number in self._silenced or self._send(text))
        self.server_end.on_message(lambda text: number in self._silenced or page_end.send(text))

    def _send(self, text):
        self.sent.append(json.loads(text))
        if not self.holding:
            self.server_end.send(text)

    def go_silent(self):
        """The socket dies with no close frame, as in a locked phone."""
        self._silenced.add(self.connections)

    def moves(self):
        return [message["move"] for message in self.sent if message["type"] == "move"]


def wired(visit, socket, **options):
    page = visit(None, socket.person, **options)
    wire = Wire(page)
    page.goto(f"/t/{socket.code}")
    return page, wire
