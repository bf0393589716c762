"""However a client's frames are cut into reads, the server hears the same messages."""

import pytest
from websockets.frames import Frame, Opcode

PING = b'{"type": "ping"}'


def wire(data=PING, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


# A control frame whose payload looks just like a whole frame. Its mask of zeros changes nothing.
DISGUISE = bytes([0x8A, 0x80 + len(wire()), 0, 0, 0, 0])
READS = {
    "one": ([wire()], 1),
    "two at once": ([wire() + wire()], 2),
    "the longest short frame": ([wire(PING.ljust(125))], 1),
    "a long frame": ([wire(PING.ljust(126))], 1),
    "binary": ([wire(opcode=Opcode.BINARY)], 1),
    "around a pong": ([wire(), wire(b"1234", Opcode.PONG), wire()], 2),
    "byte by byte": ([bytes([byte]) for byte in wire()], 1),
    "fragments": ([wire(PING[:5], fin=False), wire(PING[5:], Opcode.CONT)], 1),
    "a frame inside another": ([DISGUISE, wire()], 0),
}


@pytest.mark.parametrize(("reads", "messages"), READS.values(), ids=READS)
def test_each_message_is_heard_once(server, reads, messages):
    ann = server.guest()
    socket = ann.connect(code := ann.make_table())
    line = server.site.rooms.open_rooms[code].audience.viewers[0].line

    async def feed():
        for data in [*reads, wire(b"the end")]:
            line.data_received(data)

    server.run(feed())
    heard = [socket.ws.recv(30) for _ in range(messages + 1)]
    assert heard[:-1] == ['{"type":"pong"}'] * messages
    assert "malformed" in heard[-1]
