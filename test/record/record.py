# REQUIRES: driver
# RUN: %python %s
"""`warplint record`, on a program that uses the driver."""

import json
import os
import re
import signal
import subprocess
import unittest
from pathlib import Path

from linting import lint, run
from running import COMMAND, WithDriver, on_stand_in

SOURCE = """
struct Tile { short rows; long long stride; };
extern "C" __global__ void scale(int *x, int n, unsigned long long seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = x[i] * 2 + (seed & 1);
}
namespace app {
template <int N> __global__ void fill(int *x, Tile t) {
  if (threadIdx.x < t.rows) x[threadIdx.x * t.stride] = N;
}
template __global__ void fill<3>(int *, Tile);
}
"""
SET_UP = "start()\nx = array('i', range(4096))\n"
FILL = "_ZN3app4fillILi3EEEvPi4Tile"


class Recording(WithDriver):
    def setUp(self):
        super().setUp()
        self.build(SOURCE, SET_UP + "launch('scale', 16, 256, x, 4096, 0)\n")

    def record(self, program=None, *options, status=0):
        if program:
            self.program(program)
        self.done = run("warplint", "record", *options, *COMMAND, status=status)
        return self.kernels()

    def kernels(self):
        self.text = Path("warplint-launches.json").read_text()
        return {k["name"]: k for k in json.loads(self.text)["kernels"]}

    def test_launches_are_counted_and_timed_by_their_sizes(self):
        kernels = self.record(
            SET_UP + "for n in (4096, 4096, 4096, -1):\n"
            "    launch('scale', 16, 256, x, n, 7, shared=64)\n"
            "show(x, 4096)"
        )
        self.assertEqual(self.done.stdout, run(*COMMAND[1:]).stdout)
        self.assertIn("4 launches of 1 kernel (1 in this source)", self.done.stderr)
        scale = kernels["scale"]
        self.assertEqual(scale["parameters"], ["x:8", "n:4", "seed:8"])
        self.assertGreater(scale["registers"], 0)
        times = [launch.pop("ns") for launch in scale["launches"]]
        self.assertEqual((scale["count"], scale["ns"]), (4, sum(times)))
        self.assertGreater(min(times), 0)
        shape = {"grid": [16, 1, 1], "block": [256, 1, 1], "shared_bytes": 64}
        self.assertEqual(
            scale["launches"],
            [
                {**shape, "arguments": {"n": 4096, "seed": 7}, "count": 3},
                {**shape, "arguments": {"n": -1, "seed": 7}, "count": 1},
            ],
        )

    def test_it_holds_no_address_padding_or_path(self):
        kernels = self.record(
            SET_UP + "launch('scale', 1, 32, x, 32, 0x302000000)\n"
            "for junk in (b'abcdef', b'uvwxyz'):\n"
            f"    launch('{FILL}', 1, 32, x, struct.pack('h6sq', 5, junk, 2))\n"
            "show(x, 1)"
        )
        self.assertEqual(kernels["scale"]["launches"][0]["arguments"], {"n": 32})
        (launch,) = kernels["void app::fill<3>(int*, Tile)"]["launches"]
        self.assertEqual(launch["arguments"], {"t.rows": 5, "t.stride": 2})
        self.assertIsNone(re.search(r"/|app\.cu|\d{11}", self.text))

    def test_many_sizes_make_a_small_record_with_every_launch_counted(self):
        scale = self.record(
            SET_UP + "for n in range(1, 4001):\n"
            "    launch('scale', (n + 31) // 32, 32, x, n, n * n)\n"
            "show(x, 1)"
        )["scale"]
        self.assertEqual(scale["count"], 4000)
        self.assertLess(len(self.text), 2000)
        self.assertGreater(scale["launches"][0]["arguments"]["n"], 1000)

    def test_launches_between_the_bursts_of_tracing_are_counted(self):
        # More sizes than the table of repeats has slots, and a reused handle.
        program = f"""
            def many(symbol, *arguments):
                for i in range(9000):
                    launch(symbol, 1 + i % 2, 1, x, *arguments)
                    if i % 3 == 0:
                        launch(symbol, 1, 1, x, *arguments, shared=1 + i // 3 % 600)
            start()
            x = array('i', range(64))
            many('scale', 0, 0)
            call('cuModuleUnload', module)
            call("cuModuleLoadData", byref(module), Path('app.cubin').read_bytes())
            many('{FILL}', bytes(16))
            for _ in range(5):
                try: launch('scale', 1, 4096, x, 0, 0)
                except AssertionError: pass
            """
        for sources in ("seen", "unseen"):
            kernels = self.record(program)
            for kernel in kernels.values():
                counts = [one["count"] for one in kernel["launches"]]
                self.assertEqual(kernel["count"], 12000, sources)
                self.assertEqual(counts.count(4500), 2, counts)
            self.assertEqual(len(kernels), 2)
            self.write("app.cu", "")

    def test_a_launch_that_fails_is_not_counted(self):
        kernels = self.record(
            SET_UP + "launch('scale', 1, 32, x, 32, 0)\n"
            "try: launch('scale', 1, 4096, x, 32, 0)\n"
            "except AssertionError: __import__('os')._exit(0)"
        )
        self.assertEqual(kernels["scale"]["count"], 1)

    def test_a_graph_counts_when_it_runs(self):
        kernels = self.record(
            SET_UP + "def work(s):\n"
            "    launch('scale', 16, 256, x, 4096, 0, stream=s)\n"
            "    launch('scale', 1, 32, x, 32, 0, stream=s)\n"
            "graph, unused = captured(work), captured(work)\n"
            "for _ in range(5): call('cuGraphLaunch', graph, 0)\n"
            "show(x, 1)"
        )
        launches = kernels["scale"]["launches"]
        self.assertEqual(
            sorted((one["arguments"]["n"], one["count"]) for one in launches),
            [(32, 5), (4096, 5)],
        )
        self.assertTrue(all(one["ns"] for one in launches))

    def test_children_count_even_if_they_skip_their_exit_handlers(self):
        kernels = self.record(
            """
            import os
            for n in (32, 64):
                if not os.fork():
                    start()
                    launch('scale', 2, 32, array('i', range(64)), n, 0)
                    os._exit(0)
                os.wait()
            start()
            launch('scale', 2, 32, array('i', range(64)), 64, 0)
            if not os.fork():
                raise SystemExit
            os.wait()
            """
        )
        self.assertEqual(kernels["scale"]["count"], 3)

    def test_the_commands_status_is_passed_on(self):
        program = SET_UP + "launch('scale', 1, 32, x, 32, 0)\nraise SystemExit(7)"
        self.assertIn("scale", self.record(program, status=7))

    def test_ctrl_c_leaves_a_record(self):
        self.program(
            SET_UP + "import signal, time\n"
            "signal.signal(signal.SIGINT, signal.SIG_DFL)\n"
            "began = time.time()\n"
            "while True:\n"
            "    launch('scale', 16, 256, x, 4096, 0)\n"
            "    if time.time() > began + 2: began += 1e6; print(flush=True)"
        )
        with subprocess.Popen(
            ["warplint", "record", *COMMAND],
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            process.stdout.readline()
            os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.returncode, 130)
        self.assertGreater(self.kernels()["scale"]["ns"], 0)

    def test_the_projects_record_is_rewritten_and_then_used(self):
        self.write(".warplint.yaml", "Launches: perf/run.json\n")
        self.assertIn(
            "does not exist", run("warplint", "record", *COMMAND, status=2).stderr
        )
        Path("perf").mkdir()
        run("warplint", "record", *COMMAND)
        (kernel,) = lint()["recorded_kernels"]
        self.assertEqual((kernel["name"], kernel["status"]), ("scale", "ran"))

    def test_a_program_older_than_its_source_is_stale(self):
        self.write("app.cu", SOURCE.replace("int n,", "long n,"))
        self.assertEqual(self.record()["scale"]["launches"][0]["arguments"], {})
        self.assertIn("build it again", self.done.stderr)
        (kernel,) = lint("--launches=warplint-launches.json")["recorded_kernels"]
        self.assertEqual(kernel["status"], "stale")

    def test_with_no_source_it_has_grids_and_times(self):
        for name in ("app.cu", "compile_commands.json"):
            Path(name).unlink()
        (launch,) = self.record()["scale"]["launches"]
        self.assertEqual((launch["grid"], launch["arguments"]), ([16, 1, 1], {}))

    def test_nothing_is_lost_when_there_is_nothing_to_write(self):
        self.record()
        said = run("warplint", "record", "--", "true", status=2).stderr
        self.assertIn("launched no kernel", said)
        self.assertEqual(Path("warplint-launches.json").read_text(), self.text)
        for name in ("app.cu", "compile_commands.json"):
            said = run("warplint", "record", "-o", name, *COMMAND, status=2).stderr
            self.assertIn(f"would replace '{name}'", said)

    def test_a_wrong_command_is_named(self):
        for words, why in [
            ([], "needs your command"),
            (["--", "no-such-program"], "not on PATH"),
            (["--", "./app.cu"], "not executable"),
        ]:
            self.assertIn(why, run("warplint", "record", *words, status=2).stderr)

    @on_stand_in
    def test_what_the_machine_lacks_is_named(self):
        for variable, value, why in [
            ("STAND_IN_DEVICES", "0", "needs a GPU.*CUDA_ERROR_NO_DEVICE"),
            ("STAND_IN_VERSION", "12020", "12.4 or later.*12.2"),
            ("STAND_IN_VERSION", "12080", "CUPTI.*nvidia-cuda-cupti-cu12"),
            ("CUDA_INJECTION64_PATH", "other.so", "another tool"),
            ("LD_LIBRARY_PATH", "", "needs a GPU"),
        ]:
            env = {**os.environ, "CUDA_VISIBLE_DEVICES": "", variable: value}
            for verb in ("record", "try"):
                done = run("warplint", verb, "--", "touch", "ran", env=env, status=2)
                self.assertRegex(done.stderr, why)
        self.assertFalse(Path("ran").exists())
        self.set(STAND_IN_PROFILER="1")
        self.assertIn(
            "a profiler", run("warplint", "record", *COMMAND, status=2).stderr
        )


if __name__ == "__main__":
    unittest.main()
