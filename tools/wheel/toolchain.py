#!/usr/bin/env python3
"""Installs conda-forge's LLVM 22 in a folder. It needs no root, and no conda."""

import argparse
import asyncio
import shutil
from pathlib import Path

import rattler

LLVM = [f"{name} 22.1.*" for name in ("clangdev", "clang-tools", "clangxx", "lld")]
# What is built against this C library runs on Ubuntu 20.04 and RHEL 8.
BASE = ["sysroot_linux-64 2.28.*", "libstdcxx-devel_linux-64 14.*"]
BASE += ["libgcc-devel_linux-64 14.*", "llvmdev 22.1.*", "zlib", "zstd-static"]

# Each library that is linked into the wheel, and the package with its licence.
NOTICES = {
    "llvm": "llvmdev",
    "clang": "clangdev",
    "zlib": "zlib",
    "zstd": "zstd-static",
}

REGEX_NOTICE = """LLVM's regular expressions are by Henry Spencer, by way of BSD.

Copyright 1992, 1993, 1994 Henry Spencer.  All rights reserved.
{}

Copyright (c) 1992, 1993, 1994 The Regents of the University of California.
All rights reserved.

{}
"""


def passage(text: str, first: str, last: str) -> str:
    start = text.index(first)
    return text[start : text.index(last, start) + len(last)]


def collect_notices_within_llvm(prefix: Path) -> None:
    """LLVM has code of others in it, which its package's licence leaves out."""
    folder = prefix / "notices/llvm"
    header = (prefix / "include/llvm/Support/ConvertUTF.h").read_bytes()
    (folder / "ConvertUTF.txt").write_bytes(header.split(b"#ifndef")[0])
    # No package of LLVM has these terms. glibc has code under the same two.
    [glibc] = prefix.glob("*/sysroot/usr/share/licenses/glibc/LICENSES")
    terms = glibc.read_text("utf-8")
    (folder / "regex.txt").write_text(
        REGEX_NOTICE.format(
            passage(terms, "This software is not subject", "removed or altered."),
            passage(terms, "Redistribution and use", "SUCH DAMAGE."),
        )
    )


def collect_notices(prefix: Path) -> None:
    for library, package in NOTICES.items():
        [record] = (prefix / "conda-meta").glob(f"{package}-[0-9]*.json")
        unpacked = rattler.PrefixRecord.from_path(record).extracted_package_dir
        assert unpacked
        shutil.copytree(unpacked / "info/licenses", prefix / "notices" / library)
    shutil.copytree(prefix / "share/licenses/libstdc++", prefix / "notices/gcc")
    collect_notices_within_llvm(prefix)


async def install(prefix: Path, packages: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("more", nargs="*", help="other packages to install there")
    options = parser.parse_args()
    prefix = options.folder.resolve()
    packages = LLVM + BASE + options.more
    stamp = prefix / "packages.txt"
    if stamp.exists() and set(packages) <= set(stamp.read_text().splitlines()):
        return
    print(f"installing conda-forge's LLVM 22 in {prefix}", flush=True)
    asyncio.run(install(prefix, packages))
    shutil.rmtree(prefix / "notices", ignore_errors=True)
    collect_notices(prefix)
    stamp.write_text("\n".join(packages))


if __name__ == "__main__":
    main()
