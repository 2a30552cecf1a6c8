"""Attach a system to a robot and answer its runs, as docs/workers.md describes."""

from __future__ import annotations

import contextlib
import json
import logging
import time
import traceback
import urllib.parse
from typing import NoReturn

import numpy as np
from websockets.exceptions import WebSocketException
from websockets.uri import parse_uri

from .declaration import System
from .link import Link, Rejected
from .memory import SharedMemory
from .tick import Tick, UndeclaredError
from .values import Json

PROTOCOL = 1

log = logging.getLogger("cognet")


class Refused(Exception):
    """The robot will not have this worker, and trying again would not help."""


class _Session:
    """One connection to the robot."""

    def __init__(self, link: Link, system: System) -> None:
        self._link, self._system = link, system
        self._memory: SharedMemory | None = None

    def register(self, name: str, share: bool) -> None:
        self._link.send(json.dumps({
            "type": "register", "protocol": PROTOCOL, "system": name,
            "definition": self._system.definition, "shared_memory": share,
        }))
        reply = json.loads(self._link.receive())
        if reply["type"] == "error":
            raise (ConnectionError if reply["retry"] else Refused)(reply["message"])
        if offer := reply.get("shared_memory"):
            try:
                self._memory = SharedMemory(offer["path"], offer["answer_at"])
            except OSError:
                log.debug("the robot is on another machine, so arrays come as binary frames")
            self._link.send(json.dumps({"type": "ready", "shared_memory": self._memory is not None}))

    def serve(self) -> NoReturn:
        while True:
            message = json.loads(self._link.receive())
            if message["type"] == "error":
                log.error("%s", message["message"])
            elif message["type"] == "run":
                self._answer(message)

    def close(self) -> None:
        if self._memory:
            self._memory.close()
        self._link.close()

    def _answer(self, message: Json) -> None:
        result, arrays = self._run(message)
        result.update(type="result", run=message["run"], held=self._memory.held() if self._memory else [])
        at = self._memory.write(arrays) if self._memory and arrays else None
        if arrays:
            result["arrays"] = {"bytes": len(arrays), "shared_at": at}
        self._link.send(json.dumps(result))
        if arrays and at is None:
            self._link.send(arrays)

    def _run(self, message: Json) -> tuple[Json, bytearray]:
        where = message.get("arrays")
        if where and self._memory and where.get("shared_at") is not None:
            arrays = self._memory.view(where["shared_at"], where["bytes"])
        else:
            arrays = np.frombuffer(self._link.receive() if where else b"", np.uint8)
        tick = Tick(self._system.definition, message, arrays)
        try:
            self._system.call(tick, message.get("settings", {}))
            if tick._fault:
                raise UndeclaredError(tick._fault)
            json.dumps(tick._mutations, allow_nan=False)  # a value of the wrong type fails this run only
        except Exception as error:
            traceback.print_exc()
            return {"error": f"{type(error).__name__}: {error}"}, bytearray()
        return {"mutations": tick._mutations}, tick._written


def attach(system: System, name: str, url: str, token: str, share: bool = True) -> NoReturn:
    """Serve a robot for ever, reconnecting when it goes away. Raises Refused."""
    address = url + ("&" if "?" in url else "?") + urllib.parse.urlencode({"token": token})
    try:
        parse_uri(address)
    except (WebSocketException, ValueError):
        raise Refused(f"{url} is not a WebSocket address: it starts with ws:// or wss://") from None
    pause, last_problem = 0.1, ""
    while True:
        try:
            with contextlib.closing(_Session(Link(address), system)) as session:
                session.register(name, share)
                log.info("attached as %s", name)
                pause, last_problem = 0.1, ""
                session.serve()
        except (OSError, WebSocketException) as error:
            if isinstance(error, Rejected) and error.status == 401:
                raise Refused("the robot refused the token: set COGNET_TOKEN to its API token") from None
            if str(error) != last_problem:
                log.warning("waiting for %s: %s", url, error)
            time.sleep(pause)
            pause, last_problem = min(pause * 2, 2.0), str(error)
