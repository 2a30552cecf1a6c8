"""Give the installed websockets the ways of 9.1, which is Ubuntu 22.04's, where they differ for the SDK."""

from typing import Any

import websockets
import websockets.client
from websockets.uri import parse_uri

library: Any = websockets.client
Installed = vars(library).pop("ClientProtocol", None) or library.ClientConnection


class ClientConnection:
    """It parses its address itself, has no handshake_exc, and lets its parser's errors out."""

    def __init__(self, uri: str, max_size: int | None) -> None:
        self._inner = Installed(parse_uri(uri), max_size=max_size)

    def __getattr__(self, name: str) -> Any:
        if name == "handshake_exc":
            raise AttributeError(name)
        return getattr(self._inner, name)

    def receive_data(self, data: bytes) -> None:
        self._inner.receive_data(data)
        if not self._inner.events and (error := self._inner.parser_exc or self._inner.handshake_exc):
            raise ValueError(error)


library.ClientConnection = ClientConnection
vars(websockets)["__version__"] = "9.1"
