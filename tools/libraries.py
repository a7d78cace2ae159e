#!/usr/bin/env python3
"""Puts the headers of PyTorch and Kokkos in a folder, for the tests to lint against."""

import argparse
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

# The wheel for macOS has the same headers as that for CUDA, in a quarter of its size.
TORCH = ["torch==2.16.0", "--only-binary=:all:", "--python-version=3.12"]
TORCH += ["--platform=macosx_14_0_arm64"]
# Kokkos's bindings for Python come with its source.
KOKKOS = ["pykokkos-base==0.0.7", "--no-binary=pykokkos-base"]


def download(arguments: list[str], folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-deps", "-d", folder, *arguments], check=True)
    (archive,) = folder.iterdir()
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    stamp, wanted = folder / "versions.txt", f"{TORCH[0]} {KOKKOS[0]}\n"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    shutil.rmtree(folder, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(download(TORCH, Path(scratch, "torch"))) as wheel:
            kept = ("torch/include/", "torch/utils/cpp_extension.py")
            names = [name for name in wheel.namelist() if name.startswith(kept)]
            wheel.extractall(folder, names)
        with tarfile.open(download(KOKKOS, Path(scratch, "kokkos"))) as source:
            source.extractall(scratch, filter="data")
        (kokkos,) = Path(scratch).glob("pykokkos*/external/kokkos")
        shutil.copytree(kokkos / "core/src", folder / "kokkos")
    stamp.write_text(wanted)


if __name__ == "__main__":
    main()
