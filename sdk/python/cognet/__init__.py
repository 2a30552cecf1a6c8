"""Write a cognet system in Python.

    from cognet import Tick, system
    from components import drive, vision

    @system(has_all=[vision.Blobs], writes=[drive.Auto])
    def run(tick: Tick) -> None:
        for _, blobs in tick.query(vision.Blobs):
            tick.set("self", drive.Auto(angular=-blobs.largest.x))
"""

import sys

# Any Python must be able to parse this file, so that an old one gets this far.
if sys.version_info < (3, 8):
    sys.stderr.write(
        "cognet's SDK needs Python 3.8 or later, and %s is %s: install a newer one with numpy and websockets "
        "(JetPack 4 has the package python3.8), and set workers.python to it\n"
        % (sys.executable, sys.version.split()[0])
    )
    sys.exit(78)  # requirements.EXIT_REFUSED
elif sys.argv[:1] == ["-m"]:  # it is being started as a worker
    from .requirements import check_libraries

    check_libraries()

from .declaration import System, system
from .tick import Tick, UndeclaredError
from .values import Component

__all__ = ["Component", "System", "Tick", "UndeclaredError", "system"]
