# RUN: %python %s
"""How bugs are ranked, counted and fixed."""

import json
import unittest

from linting import FLAGS, InScratchFolder, lint, run

SLOW = """__global__ void slow(float *out) { out[(blockIdx.x * 256 + threadIdx.x) * 32] += 1; }
void slowly(float *out) { slow<<<65536, 256>>>(out); }
"""
RACE = """%s__global__ void turn(int *out, int n) {
  __shared__ int line[128];
  line[threadIdx.x] = out[threadIdx.x];
  %s
  out[threadIdx.x] = line[127 - threadIdx.x];
}
"""
LAUNCH = "void turns(int *out, int n) { turn<<<1, 128>>>(out, n); }\n"
STREAM = """#define ONE 1
#define TWICE(...) __VA_ARGS__(); __VA_ARGS__()
__global__ void bump(int *cell) { *cell += 1; }
void bumps(int *cell, cudaStream_t stream) {
  %s
}
"""


class Bugs(InScratchFolder):
    def fixed(self, text):
        path = self.write("a.cu", text)
        run("warplint", "--unsafe-fixes", "--exit-zero", path, "--", *FLAGS)
        return path.read_bytes().decode()

    def test_they_come_first_and_are_errors(self):
        path = self.write("a.cu", SLOW + RACE % ("", "") + LAUNCH)
        for order in ([], ["--sort=gain"]):
            bug, _ = lint(path, *order, "--", *FLAGS)["findings"]
            self.assertEqual(bug["check"], "cuda-shared-race")
            self.assertNotIn("predicted_gain", bug)
        sarif = run("warplint", "--format=sarif", path, "--", *FLAGS, status=1).stdout
        results = json.loads(sarif)["runs"][0]["results"]
        self.assertEqual([r["level"] for r in results], ["error", "warning"])

    def test_the_list_groups_the_rules(self):
        listed = run("warplint", "list")
        self.assertEqual(listed.stderr.split(), ["Bugs:", "Benchmarks:", "Speed:"])
        self.assertIn("cuda-wrong-stream", listed.stdout.splitlines()[4])

    def test_unknown_synchronisation_is_counted(self):
        wait = 'asm volatile("bar.arrive 1, 128;");'
        path = self.write("a.cu", RACE % ("", wait) + LAUNCH)
        (unit,) = lint(path, "--", *FLAGS, status=0)["files"]
        self.assertIn("not modelled", unit["not_checked_for_races"][0]["reason"])
        said = run("warplint", path, "--", *FLAGS).stderr
        self.assertIn("1 kernel not checked for races", said)

    def test_a_run_that_does_not_end_is_counted(self):
        steps = "out[0] += line[threadIdx.x];\n" * 10000
        for between, reason in [(steps, "too long"), ("__trap();", "assertion")]:
            path = self.write("a.cu", RACE % ("", between) + LAUNCH)
            (unit,) = lint(path, "--", *FLAGS)["files"]
            self.assertIn(reason, unit["not_checked_for_races"][0]["reason"])

    def test_the_block_may_be_stated(self):
        path = self.write("a.cu", RACE % ("// warplint: typical blockDim.x=96\n", ""))
        (found,) = lint(path, "--", *FLAGS)["findings"]
        self.assertIn("thread 95 may still write", found["message"])

    def test_the_block_may_come_from_another_unit(self):
        self.write("kernel.cu", RACE % ("", ""))
        self.write("host.cu", "__global__ void turn(int *, int);\n" + LAUNCH)
        (found,) = lint(".", "--", *FLAGS)["findings"]
        self.assertEqual(found["guesses"], [])

    def test_the_dump_has_barriers(self):
        waits = "if (n) __syncthreads(); __syncwarp(0xffff); __threadfence();"
        path = self.write("a.cu", RACE % ("", waits))
        self.assertRegex(
            run("warplint", "dump", path, "--", *FLAGS).stdout,
            r"block barrier at .*\n    if .*n.*\n  warp barrier at .*0x0000ffff\n  fence",
        )

    def test_a_barrier_goes_where_every_thread_comes(self):
        for between in ("", "if (n < 0) return;"):
            text = RACE % ("", between) + LAUNCH
            wanted = text.replace("\n  out[", "\n  __syncthreads();\n  out[")
            self.assertEqual(self.fixed(text), wanted)
        self.assertEqual(
            self.fixed(text.replace("\n", "\r\n")), wanted.replace("\n", "\r\n")
        )
        self.assertIn(
            "__syncthreads();\n  if (threadIdx.x > n) return;",
            self.fixed(RACE % ("", "if (threadIdx.x > n) return;") + LAUNCH),
        )

    def test_no_barrier_where_other_arguments_let_threads_leave(self):
        leaves = "if (Edge && threadIdx.x > n) return;"
        text = RACE % ("template <bool Edge = false> ", leaves) + LAUNCH
        self.assertEqual(self.fixed(text), text)
        (found,) = lint("a.cu", "--", *FLAGS)["findings"]
        self.assertIn("template arguments", found["fix_refused"]["reason"])

    def test_the_stream_is_passed(self):
        for before, after in [
            ("bump<<<1, 1>>>(cell);", "bump<<<1, 1, 0, stream>>>(cell);"),
            ("bump<<<1, 1, 8>>>(cell);", "bump<<<1, 1, 8, stream>>>(cell);"),
            ("bump<<<1, 1, 8, 0>>>(cell);", "bump<<<1, 1, 8, stream>>>(cell);"),
            (
                "[&] { bump<<<1, 1>>>(cell); }();",
                "[&] { bump<<<1, 1, 0, stream>>>(cell); }();",
            ),
            (
                "TWICE([&] { bump<<<1, ONE>>>(cell); });",
                "TWICE([&] { bump<<<1, ONE, 0, stream>>>(cell); });",
            ),
            ("cudaMemset(cell, 0, 4);", "cudaMemsetAsync(cell, 0, 4, stream);"),
            ("cudaMemsetAsync(cell, 0, 4);", "cudaMemsetAsync(cell, 0, 4, stream);"),
        ]:
            self.assertEqual(self.fixed(STREAM % before), STREAM % after)

    def test_not_where_that_would_break_the_code(self):
        for body in [
            "bump<<<1, 1>>>(cell); cudaMemcpy(cell + 1, cell, 4, cudaMemcpyDefault);",
            "[cell] { bump<<<1, 1>>>(cell); }();",
            "{ int stream = 0; bump<<<1, 1>>>(cell + stream); }",
        ]:
            self.assertEqual(self.fixed(STREAM % body), STREAM % body)
            self.assertIn("fix_refused", lint("a.cu", "--", *FLAGS)["findings"][0])


unittest.main()
