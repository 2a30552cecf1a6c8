"""The oldest libraries with which a worker runs."""

import importlib
import re
import sys

EXIT_REFUSED = 78  # tells the launcher that another start would fare no better

OLDEST = {"numpy": (1, 21), "websockets": (9, 1)}  # those of Ubuntu 22.04, and so of JetPack 6


def version_of(library: str) -> "tuple[int, ...]":
    """Return the first two numbers of a library's version. Raises ImportError."""
    version = getattr(importlib.import_module(library), "__version__", "")
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


def check_libraries() -> None:
    """Exit with a message that says what to install, if a library is missing or too old."""
    problems, wanted = [], []
    for library, oldest in OLDEST.items():
        try:
            found = version_of(library)
            if found >= oldest:
                continue
            state = f"has {_dotted(found) or 'one with no version'}"
        except ImportError as error:
            state = f"cannot import it ({error})"
        problems.append(f"{library} {_dotted(oldest)} or later, and {sys.executable} {state}")
        wanted.append(f"'{library}>={_dotted(oldest)}'")
    if problems:
        print(
            f"cognet's SDK needs {'; and '.join(problems)}. Run pip install {' '.join(wanted)} in a virtual "
            "environment that has both libraries, and name it .venv in the project, or set workers.python",
            file=sys.stderr,
        )
        sys.exit(EXIT_REFUSED)


def _dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))
