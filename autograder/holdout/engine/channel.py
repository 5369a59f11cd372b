"""Whole messages over a socket. A message is a body, and any large buffers that go with it.

multiprocessing's connections take two reads for a small message and copy a large one several
times. A test may send ten thousand of the one, or a million rows in the other.
"""

import socket
import sys

Buffer = bytes | bytearray | memoryview
LARGE = 1 << 16
"""From this many bytes, a buffer is better sent as a part of its own than copied into a body."""
_HEADER = 8  # twice the part's size, plus one if another part follows
_FIRST_READ = 1 << 14
_COST_OF_A_PART = 100


class Channel:
    def __init__(self, end: socket.socket) -> None:
        end.settimeout(None)  # the opening cells may have set a default
        self.socket = end
        self._unread = b""

    def send(self, *parts: Buffer) -> None:
        left = len(parts)
        for part in parts:
            left -= 1
            header = (2 * len(part) + bool(left)).to_bytes(_HEADER)
            if len(part) < LARGE:
                self.socket.sendall(header + part)
            else:
                self.socket.sendall(header)
                self.socket.sendall(part)

    def receive(self, limit: int = sys.maxsize) -> list[bytes | bytearray]:
        """Raises EOFError if the other end is gone, or announces more than `limit` bytes."""
        data = self._unread or self.socket.recv(_FIRST_READ)
        if 2 * (len(data) - _HEADER) == int.from_bytes(data[:_HEADER]):
            self._unread = b""
            return [data[_HEADER:]]  # nearly always, one read brings one whole message
        self._unread, parts, more = data, [], 1
        while more:
            size, more = divmod(int.from_bytes(self._exactly(_HEADER)), 2)
            limit -= size + _COST_OF_A_PART
            if limit < 0:
                raise EOFError
            parts.append(self._exactly(size))
        return parts

    def _exactly(self, size: int) -> bytes | bytearray:
        start, self._unread = self._unread[:size], self._unread[size:]
        if len(start) == size:
            return start
        whole = bytearray(size)
        whole[: len(start)] = start
        missing = memoryview(whole)[len(start) :]
        while missing:
            if not (count := self.socket.recv_into(missing)):
                raise EOFError
            missing = missing[count:]
        return whole

    def close(self) -> None:
        self.socket.close()
