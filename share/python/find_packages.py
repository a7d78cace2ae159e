"""Prints the folder of Python.h, and then the folders of installed packages.

The arguments are further environments to look in. Nothing in any is imported.
"""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from pathlib import Path


def environments() -> list[Path]:
    """The active ones first. A hook's own hides the user's, which is still on PATH."""
    active = [os.environ.get(name) for name in ("VIRTUAL_ENV", "CONDA_PREFIX")]
    on_path = [Path(folder).parent for folder in os.get_exec_path()]
    return [
        *(Path(name) for name in active if name),
        *(
            prefix
            for prefix in on_path
            if (prefix / "pyvenv.cfg").exists() or (prefix / "conda-meta").exists()
        ),
        *map(Path, sys.argv[1:]),
    ]


def main() -> None:
    packages = [
        *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)),
        *(
            str(folder)
            for prefix in environments()
            for folder in sorted(prefix.glob("lib/python3*/*-packages"))
        ),
        site.getusersitepackages(),
        *site.getsitepackages(),
    ]
    folders = [sysconfig.get_path("include"), *filter(os.path.isdir, packages)]
    unique = dict.fromkeys(map(os.path.realpath, folders))
    sys.stdout.buffer.write(b"\0".join(map(os.fsencode, unique)))


if __name__ == "__main__":
    main()
