"""Generated requests, commands and files earn refusals: never a 500, a hang or a traceback."""

import json
import os
import re
from contextlib import suppress
from itertools import product

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter
from schemathesis.checks import not_a_server_error
from websockets.exceptions import ConnectionClosed

from app.records.egn.read import read_file
from app.records.egn.write import write_file
from app.records.stored import Stored
from app.refusal import Refusal
from app.tables.commands import Command
from tests.client import Refused, play
from tests.notation import rules
from tests.records.played import NAMES, played

AWKWARD = ["", "\x00", "\ud800", "a" * 300, -1, 4, 2**63, 1e400, "9999-12-31T23:59:59-23:59"]
ANYTHING = st.sampled_from(AWKWARD) | st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def tries(count):
    """FUZZ=20 makes for a hunt that is twenty times as long."""
    count *= int(os.environ.get("FUZZ", 1))
    return settings(
        max_examples=count, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )


@pytest.fixture
def site(launch, postgres):
    """On PostgreSQL, which is the stricter about text and numbers."""
    return launch(postgres.new_database())


@pytest.mark.filterwarnings("ignore:Do not use the `random` module")  # Schemathesis does.
def test_schemathesis_finds_no_server_error(site):
    ann = site.game_with_bots(rules={"deals": 1})
    real = {"id": play([ann])["game_id"], "other": ann.person.id, "player": ann.person.id}
    site.site.reviews._work_soon = lambda: None  # Reviews take seconds, and have their own tests.
    schema = schemathesis.openapi.from_dict(site.http.get("/openapi.json").json())
    for operation in (result.ok() for result in schema.get_all_operations()):
        token = site.guest().headers  # Some operations sign it out.
        modes = [operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode]

        @tries(12)
        @given(st.one_of(modes), st.booleans(), st.just(token))
        def call(case, exists, headers):
            if exists and case.path_parameters:
                case.path_parameters = {k: real.get(k, v) for k, v in case.path_parameters.items()}
            case.call_and_validate(site.url, headers=headers, checks=[not_a_server_error])

        call()


def test_awkward_text_in_any_path_or_query_is_no_server_error(site):
    ann = site.guest()
    texts = ["%00", "%ED%A0%80", "9" * 30, "-1", "nan", "0001-01-01", "9999-12-31"]
    for path, methods in site.http.get("/openapi.json").json()["paths"].items():
        parameters = methods.get("get", {}).get("parameters", [])
        for each, awkward in product(parameters, texts):
            filled = re.sub(r"\{\w+\}", awkward, path)
            for where in {filled, filled.removeprefix("/api")}:  # Most have a page as well.
                response = ann.get(f"{where}?{each['name']}={awkward}")
                assert response.status_code < 500, response.url


COMMANDS = {
    "sit": {"seat": st.integers(0, 3)},
    "leave": {},
    "add_bot": {"seat": st.integers(0, 3), "level": st.just("casual")},
    "remove": {"seat": st.integers(0, 3)},
    "swap": {"seats": st.lists(st.integers(0, 3), min_size=2, max_size=2)},
    "configure": {
        "name": st.text(max_size=5),
        "preset": st.sampled_from(["basic", "british"]),
        "rules": st.dictionaries(st.sampled_from(["deals", "target", "deck"]), st.integers(0, 32)),
        "timer": st.none() | st.integers(0, 700),
        "hints": st.booleans(),
    },
    "start": {"bots": st.just("casual"), "rotate": st.booleans()},
    "move": {"step": st.integers(0, 9), "move": st.sampled_from(["pass", "order", "under 9c"])},
    "stand_in": {"seat": st.integers(0, 3)},
    "ask": {
        "what": st.sampled_from(["undo", "concede", "call_off", "claim"]),
        "seat": st.integers(0, 3),
    },
    "answer": {"agree": st.booleans()},
    "hint": {},
    "chat": {"text": st.text(max_size=20)},
    "ping": {},
}


@st.composite
def commands(draw):
    """Mostly well formed, so that they get as far as the table."""
    kind = draw(st.sampled_from(list(COMMANDS)))
    command = draw(st.fixed_dictionaries(COMMANDS[kind]))
    for field in list(command):
        match draw(st.integers(0, 9)):
            case 8:
                del command[field]
            case 9:
                command[field] = draw(ANYTHING)
    return {"type": kind} | command


def send(socket, command):
    """Send anything, and read on until it has been dealt with."""
    pongs = 1 + (command["type"] == "ping")
    try:
        socket.ws.send(json.dumps(command))
        socket.send("ping")
        while pongs:
            with suppress(Refused):
                pongs -= socket.receive()["type"] == "pong"
    except ConnectionClosed as closed:
        assert closed.rcvd.code == 4403  # The host has removed them.


def test_any_commands_in_any_order_leave_a_table_whole(site):
    kinds = TypeAdapter(Command).json_schema()["discriminator"]["mapping"]
    assert set(COMMANDS) == set(kinds)
    people = [site.guest(name) for name in NAMES]

    @tries(20)
    @given(
        st.booleans(),
        st.booleans(),
        st.randoms(use_true_random=True),
        st.lists(commands(), min_size=25),
    )
    def run(public, playing, rng, script):
        sockets = site.table_of_four(people=people, public=public, start=playing)
        sockets.append(site.watch(code := sockets[0].code))
        for command in script:
            send(rng.choice([sockets[0], *sockets]), command)  # The host can do the most.
            for socket in sockets:
                if legal := socket.view.get("legal"):
                    move = {"type": "move", "step": socket.view["step"], "move": rng.choice(legal)}
                    send(socket, move)
        site.hang_up()
        assert site.watch(code).view["code"] == code

    run()
    assert site.site.services.pauses == 0


def places(node):
    """Every container in a document, with each of its keys."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


FILES = [
    write_file(played(number, house=rules(preset, deals=2, target=None)), NAMES, {})
    for number, preset in enumerate(("standard", "british"))
]


@tries(400)
@given(st.sampled_from(FILES), st.randoms(use_true_random=True), st.lists(ANYTHING, min_size=1))
def test_a_damaged_egn_file_is_refused_or_read_as_a_game_that_can_be_stored(file, rng, values):
    document = json.loads(file)
    for value in values[:2]:
        (node, key), (other, other_key) = rng.choices(list(places(document)), k=2)
        if rng.random() < 0.2:
            del node[key]
        else:
            node[key] = rng.choice([value, json.loads(json.dumps(other[other_key]))])
    with suppress(Refusal):
        for record in read_file(json.dumps(document).encode()):
            assert write_file(Stored.of(record).record(), NAMES, {})


@tries(200)
@given(st.sampled_from(FILES), st.integers(0, 2000), st.binary(max_size=8), st.integers(0, 50))
def test_so_is_one_with_damaged_bytes(file, at, noise, cut):
    with suppress(Refusal):
        assert read_file(file[:at] + noise + file[at + cut :])
