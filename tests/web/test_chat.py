"""Chat, and muting."""


def heard(socket):
    socket.sync()
    return [line["text"] for m in socket.messages if m["type"] == "chat" for line in m["lines"]]


def test_chat_reaches_everyone_once_as_typed_and_waits_for_latecomers(server):
    ann, bob, *_ = server.table_of_four()
    lines = ["<b>Привет</b> 👩‍👩‍👧 '; DROP TABLE chat", "مرحبا"]
    for line in lines:
        ann.do("chat", text=line)
    assert heard(ann) == heard(bob) == heard(server.watch(ann.code)) == lines
    assert bob.view["step"] == 0


def test_a_muted_player_is_not_heard_until_they_are_unmuted(server):
    ann, bob, cy, _ = server.table_of_four()
    relation = f"/api/players/{bob.person.id}/relation"
    ann.person.put(relation, json={"kind": "mute"})
    bob.do("chat", text="one")
    assert heard(ann.person.connect(ann.code)) == []
    ann.person.delete(relation)
    bob.do("chat", text="two")
    assert (heard(ann), heard(cy)) == (["two"], ["one", "two"])


def test_spectators_chat_at_a_private_table_but_not_at_a_public_one(server):
    gran = server.guest("Gran")
    private = gran.connect(server.guest().make_table())
    private.do("chat", text="Hello, dears")
    assert heard(private) == ["Hello, dears"]
    assert (
        gran.connect(server.guest().make_table(public=True)).refusal("chat", text="Hi").code
        == "forbidden"
    )
