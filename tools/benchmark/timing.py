"""What one command costs."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(
    os.environ.get("WARPLINT_BUILD_DIR", Path(__file__).parents[2] / "build")
).resolve()
WARPLINT = BUILD / "bin/warplint"


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Of the largest process, children included.
    peak_mib: float


def cost(*command: str | Path, worst_status: int = 1) -> Cost:
    start = time.monotonic()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if not 0 <= process.returncode <= worst_status:
        raise SystemExit(
            f"ended with {process.returncode}: {' '.join(map(str, command))}"
        )
    return Cost(time.monotonic() - start, usage.ru_maxrss / 1024)
