# ruff: noqa: F821  (lit defines `config`)
"""A test is a .cu, .test or .py file with RUN lines, outside any Inputs folder."""

import os
import shutil
from pathlib import Path

import lit.formats

here = Path(__file__).parent
build = Path(config.build_dir)

config.name = "warplint"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".test", ".py"]
config.excludes = ["Inputs", "support", "unit", "lit.cfg.py"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")

env = config.environment
# conda-forge keeps FileCheck apart.
llvm = [config.llvm_tools, f"{config.llvm_tools}/../libexec/llvm"]
env["PATH"] = os.pathsep.join([str(build / "bin"), *llvm, env["PATH"]])
env["XDG_CACHE_HOME"] = str(build / "test/cache")
env["PYTHONPATH"] = os.pathsep.join(
    [str(here / "support"), str(here.parent / "tools/benchmark")]
)
env["PYTHONDONTWRITEBYTECODE"] = "1"
env["WARPLINT_BUILD"] = str(build)
env["WARPLINT_SANITIZE"] = config.sanitizers
# LLVM's own libraries are not instrumented, and do not undo what its headers poison.
env["ASAN_OPTIONS"] = "allow_user_poisoning=0:detect_leaks=0:handle_sigill=0"
for name in ("CUDA_PATH", "SARIF_SCHEMA"):
    if name in os.environ:
        env[name] = os.environ[name]

# With CUDA_PATH=none, the suite runs as on a machine without the toolkit.
if shutil.which("nvcc") and env.get("CUDA_PATH") != "none":
    config.available_features.add("nvcc")
    # The tests of `record` and `try` use a stand-in, unless a GPU is asked for.
    if os.environ.get("WARPLINT_TEST_GPU"):
        env["WARPLINT_TEST_GPU"] = "1"
        config.available_features.update(["driver", "gpu"])
    elif (build / "lib/libwarplint-stand-in.so").exists():
        config.available_features.add("driver")
if (build / "libraries/versions.txt").exists():
    config.available_features.add("libraries")
if shutil.which("chromedriver"):
    config.available_features.add("chromium")
if config.sanitizers:
    config.available_features.add("sanitizers")
for program in (build / "bin").glob("warplint-*"):
    config.available_features.add(program.name)

config.substitutions += [
    # Every warning and error must be expected.
    ("%check", "FileCheck --implicit-check-not=warning: --implicit-check-not=error:"),
    ("%expect", f"{config.python} {here / 'support/expect.py'}"),
    ("%libraries", str(build / "libraries")),
    ("%lint", "warplint --exit-zero --verbose"),
    ("%plugin", str(build / "lib/libwarplint-tidy.so")),
    ("%python", config.python),
    ("%root", str(here.parent)),
]
