"""A blocking WebSocket. It needs no event loop, so it is quick, and a system may have a loop of its own."""

from __future__ import annotations

import collections
import socket
import ssl
from typing import Any

import websockets.client
import websockets.uri
from websockets.frames import Frame, Opcode

from .requirements import version_of

SILENCE_LIMIT = 10.0  # seconds; an idle robot speaks every two

# Version 11 of websockets renamed its protocol without I/O.
_library: Any = websockets.client
_Protocol = getattr(_library, "ClientProtocol", None) or _library.ClientConnection
# Version 9 takes the address as text, and later ones take it parsed.
_TAKES_TEXT = version_of("websockets") < (10, 0)


class Rejected(ConnectionError):
    """The server answered with another status than 101."""

    def __init__(self, status: int) -> None:
        super().__init__("its coordinator is stopped" if status == 400 else f"it answered {status}")
        self.status = status


class Link:
    """An open connection. Whatever goes wrong with it is an OSError."""

    def __init__(self, url: str) -> None:
        uri = websockets.uri.parse_uri(url)
        self._protocol = _Protocol(url if _TAKES_TEXT else uri, max_size=None)
        self._events: collections.deque[Any] = collections.deque()
        self._buffer = memoryview(bytearray(1 << 18))
        self._socket = socket.create_connection((uri.host, uri.port), SILENCE_LIMIT)
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if uri.secure:
                context = ssl.create_default_context()
                self._socket = context.wrap_socket(self._socket, server_hostname=uri.host)
            self._protocol.send_request(self._protocol.connect())
            self._flush()
            response = self._next_event()
            if self._protocol.state.name not in ("OPEN", "CLOSING"):
                raise Rejected(response.status_code)
        except BaseException:
            self.close()
            raise

    def receive(self) -> bytes:
        """Return the next message, text or binary."""
        parts: list[bytes] = []
        while True:
            frame: Frame = self._next_event()
            if frame.opcode is Opcode.CLOSE:
                raise ConnectionError("it closed the connection")
            if frame.opcode is not Opcode.PING and frame.opcode is not Opcode.PONG:
                parts.append(frame.data)
                if frame.fin:
                    return b"".join(parts)

    def send(self, message: str | bytearray) -> None:
        if isinstance(message, str):
            self._protocol.send_text(message.encode())
        else:
            self._protocol.send_binary(message)
        self._flush()

    def close(self) -> None:
        self._socket.close()

    def _next_event(self) -> Any:
        while not self._events:
            size = self._socket.recv_into(self._buffer)
            if size == 0:
                raise ConnectionError("it closed the connection")
            try:
                self._protocol.receive_data(self._buffer[:size])
            except Exception as error:  # version 9 passes on whatever its parser raises
                raise ConnectionError(f"it does not speak WebSocket: {error}") from error
            self._events.extend(self._protocol.events_received())
            self._flush()  # the answer to a ping
        return self._events.popleft()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            self._socket.sendall(data)
