"""What the scripted tests share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WARPLINT_BUILD"])
# What the single-file cases are compiled with.
FLAGS = ["-arch=sm_90", "--extended-lambda", f"-I{ROOT / 'include'}"]


def run(*command, status=0, **options):
    """Runs a command, which must end with `status` unless that is None."""
    done = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        check=False,
        **options,
    )
    assert status in (None, done.returncode), (
        f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
    )
    return done


def lint(*arguments, status=None, **options):
    """warplint's JSON report."""
    done = run("warplint", "--format=json", *arguments, status=status, **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def places(report):
    return [(f["file"], f["line"], f["check"]) for f in report["findings"]]


def bad_kernel(name="tally", array="bins"):
    """Five lines, with a cuda-local-array finding on the second."""
    return (
        f"__global__ void {name}(const int *keys, int *out, int n) {{\n"
        f"  int {array}[32] = {{}};\n"
        f"  for (int i = 0; i < n; ++i) ++{array}[keys[i * 256 + threadIdx.x] & 31];\n"
        f"  out[threadIdx.x] = {array}[n & 31];\n"
        "}\n"
    )


def example(check):
    """The mistake on a rule's page."""
    return (ROOT / f"docs/checks/cuda-{check}.md").read_text().split("```")[1][5:]


def good_kernel(name="clear"):
    return f"__global__ void {name}(int *out) {{ out[threadIdx.x] = 0; }}\n"


class InScratchFolder(unittest.TestCase):
    """Runs each test in an empty folder, with a space in its path."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="warplint test ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        self.folder = Path(folder.name).resolve()
        os.chdir(self.folder)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def database(self, *commands, folder="build"):
        """Each command ends with its file."""
        entries = [
            {"directory": str(self.folder), "file": c.split()[-1], "command": c}
            for c in commands
        ]
        self.write(f"{folder}/compile_commands.json", json.dumps(entries))

    def cmake_project(self, *sources):
        """Configures an nvcc project, with headers in inc/ and BINS defined."""
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.22)
            project(demo CUDA)
            add_library(demo {" ".join(sources)})
            target_include_directories(demo PRIVATE inc)
            target_compile_definitions(demo PRIVATE BINS=32)
            target_compile_options(demo PRIVATE -G --expt-relaxed-constexpr)
            """,
        )
        run(
            "cmake",
            "-Bbuild",
            "-DCMAKE_CUDA_ARCHITECTURES=80;90",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        )

    def commit(self):
        run("git", "init", "-q")
        self.write(".gitignore", "build\n")
        run("git", "add", ".")
        run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm.")
