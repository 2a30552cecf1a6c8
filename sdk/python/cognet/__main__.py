"""Run a system file as a worker: python3 -m cognet src/vision/detect.system.py

COGNET_WORKER_URL is the robot's WebSocket address and COGNET_TOKEN its token.
"""

from __future__ import annotations

import importlib.util
import logging
import os
import sys
from pathlib import Path

from .declaration import System
from .requirements import EXIT_REFUSED
from .worker import Refused, attach

SUFFIX = ".system.py"


def load(file: Path) -> System:
    """Run a file, which can import its neighbours, and return its system."""
    spec = importlib.util.spec_from_file_location("cognet_system", file)
    if spec is None or spec.loader is None or not file.is_file():
        raise Refused(f"{file} is not a Python file")
    sys.path.insert(0, str(file.parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    systems = [value for value in vars(module).values() if isinstance(value, System)]
    if len(systems) != 1:
        raise Refused(f"{file} must define exactly one system: write @system(...) above a function")
    return systems[0]


def main() -> int:
    url = os.environ.get("COGNET_WORKER_URL", "")
    token = os.environ.pop("COGNET_TOKEN", "")  # so that programs which the system starts do not get it
    if len(sys.argv) != 2 or not sys.argv[1].endswith(SUFFIX) or not url:
        print(__doc__, file=sys.stderr)
        return 2
    file = Path(os.path.abspath(sys.argv[1]))
    name = f"{file.parent.name}/{file.name[:-len(SUFFIX)]}".replace("_", "-").lower()
    log = logging.getLogger("cognet")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        attach(load(file), name, url, token, share=os.environ.get("COGNET_SHARED_MEMORY") != "off")
    except Refused as refusal:
        log.error("%s", refusal)
        return EXIT_REFUSED
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
