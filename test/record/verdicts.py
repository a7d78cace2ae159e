# REQUIRES: driver
# RUN: %python %s
"""What `warplint try` says of an edit, and which edits it applies."""

import unittest
from pathlib import Path

from linting import run
from running import COMMAND, NVCC, ON_GPU, WithDriver

ADD = "sums[c] += x[r * columns + c];"
SOURCE = f"""
extern "C" __global__ void sum(const float *x, float *sums, int rows, int columns) {{
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= columns) return;
  for (int r = 0; r < rows; ++r)
    {ADD}
}}
extern "C" __global__ void count(int *marks) {{ marks[threadIdx.x] += 1000000; }}
#ifndef ON_HOST
constexpr float Scale = 1.5f;
int blocksFor(int n, int threads) {{ return (n + threads - 1) / threads; }}
void run(const float *x, float *sums, int rows, int columns) {{
  dim3 block(128);
  rows *= Scale;
  const int blocks = blocksFor(columns, block.x);
  sum<<<blocks, block>>>(x, sums, rows, columns);
}}
#endif
"""
PROGRAM = """
start()
x = array('f', (1 + i % 97 / 7 for i in range(200 * 500)))
sums, marks = array('f', [0] * 500), array('i', [0] * 32)
for _ in range(3):
    launch('sum', 4, 128, x, sums, 200, 500)
launch('count', 1, 32, marks)
show(sums, 500), show(marks, 32)
"""
FAULT = "*(volatile float *)(size_t)rows = 1;"


class Verdicts(WithDriver):
    def setUp(self):
        super().setUp()
        self.build(SOURCE, PROGRAM)

    def test_its_own_edit_is_tried_and_applied(self):
        (trial,) = self.trials()
        self.assertEqual(
            (trial["kernel"], trial["check"], trial["verdict"], trial["applied"]),
            ("sum", "cuda-global-accumulator", "identical", False),
        )
        self.assertGreater(trial["predicted_gain"], 1)
        if not ON_GPU:
            self.assertGreater(trial["measured_gain"], 1.5)
            self.assertAlmostEqual(
                trial["saved_share"], 1 - 1 / trial["measured_gain"], 1
            )
        self.assertEqual(Path("app.cu").read_text(), SOURCE)

        table = run("warplint", "try", "--fix", "--html=a.html", *COMMAND).stdout
        self.assertRegex(table, r"kernel +edit +predicted +measured +saves +results")
        self.assertRegex(table, r"sum +app.cu:6: .*x .*x .*%\) +identical, applied")
        self.assertIn("<td>identical, applied", Path("a.html").read_text())
        self.assertNotIn(ADD, Path("app.cu").read_text())

    def test_an_edit_whose_assumption_fails_here_is_not_applied(self):
        self.program(PROGRAM.replace("x, sums, 200", "x, x + 4 * 500 * 9, 200"))
        (trial,) = self.trials("--unsafe-fixes")
        self.assertEqual((trial["verdict"], trial["applied"]), ("different", False))
        self.assertEqual(Path("app.cu").read_text(), SOURCE)

    def test_one_launch_in_place_among_many_is_found(self):
        in_place = "launch('sum', 4, 128, x, x, 200, 500)\nlaunch('count'"
        self.program(PROGRAM.replace("launch('count'", in_place))
        self.patch(ADD, "sums[c] = sums[c] + x[(rows - 1 - r) * columns + c];")
        self.assertEqual(self.trials("--patch=edit.patch")[0]["verdict"], "different")

    def test_a_launch_that_was_refused_keeps_an_edit_from_being_applied(self):
        managed = "result('cuMemAllocManaged', 4000, 1)"
        more = f"launch('sum', 8, 128, x, {managed}, 100, 1000)\nlaunch('count'"
        self.program(PROGRAM.replace("launch('count'", more))
        (trial,) = self.trials("--fix")
        self.assertEqual((trial["verdict"], trial["applied"]), ("identical", False))
        self.assertIn("another launch was not tried, as", trial["reason"])

    def test_nothing_is_applied_if_the_command_fails(self):
        self.program(PROGRAM + "raise SystemExit(3)")
        done = run("warplint", "try", "--fix", *COMMAND, status=3)
        self.assertIn("nothing was fixed", done.stderr)
        self.assertEqual(Path("app.cu").read_text(), SOURCE)

    def test_an_edit_of_a_kernel_that_never_ran_is_not_applied(self):
        self.program(PROGRAM.replace("range(3)", "range(0)"))
        (trial,) = self.trials("--fix")
        self.assertEqual(trial["reason"], "no kernel that it changes ran")
        self.assertEqual(Path("app.cu").read_text(), SOURCE)

    def test_a_program_that_is_killed_during_a_trial_is_not_taken_for_a_graph(self):
        pid, nvcc = self.folder / "pid", self.folder / "bin/nvcc"
        self.write(nvcc, f'#!/bin/sh\nkill $(cat "{pid}")\nexec "{NVCC}" "$@"\n')
        nvcc.chmod(0o755)
        database = Path("compile_commands.json")
        database.write_text(database.read_text().replace(str(NVCC), str(nvcc)))
        self.program(f"import os\nprint(os.getpid(), file=open('pid', 'w'))\n{PROGRAM}")
        done = run("warplint", "try", *COMMAND, status=143)
        self.assertIn("the program ended during its trial", done.stdout)

    def test_a_reordered_sum_is_close(self):
        self.assert_verdict(
            "close", "the tolerance is 1e-05", "x[r *", "x[(rows - 1 - r) *"
        )

    def test_a_small_error_is_different(self):
        trial = self.assert_verdict(
            "different", "of 'sums' differs by 1e-04", "+= x", "+= 1.0001f * x"
        )
        self.assertNotIn("cancel", trial["reason"])

    def test_small_values_beside_large_ones_have_their_own_tolerance(self):
        self.program(PROGRAM.replace("1 + i % 97 / 7", "1e6 if i % 5 else 1e-3"))
        self.assert_verdict("different", "'sums'", "+= x", "+= 1e-3f + x")

    def test_many_sums_that_cancel_are_different_but_named_and_timed(self):
        terms = "(1 + i // 500 % 100 / 7) * (1 if i % 10 or i < 50000 else -1)"
        self.program(PROGRAM.replace("1 + i % 97 / 7", terms))
        reverse = ("x[r *", "x[(rows - 1 - r) *")
        trial = self.assert_verdict("different", "where sums cancel", *reverse)
        self.assertGreater(trial["measured_gain"], 0)

        late = ("c >= columns", "c + 1 >= columns")
        trial = self.assert_verdict("different", "'sums'", *reverse, *late)
        self.assertNotIn("cancel", trial["reason"])

    def test_one_missing_store_is_different(self):
        self.assert_verdict(
            "different", "element 499 of", "c >= columns", "c + 1 >= columns"
        )

    def test_a_store_past_the_end_is_different(self):
        self.assert_verdict(
            "different", "element 500 of", "c >= columns", "c > columns"
        )

    def test_a_store_to_another_buffer_is_different_and_undone(self):
        stray = "const_cast<float *>(x)[c] = 0;\n}\nextern"
        self.assert_verdict("different", "no argument", "}\nextern", stray)

    def test_integers_are_never_close(self):
        self.assert_verdict("different", "byte 0 of 'marks'", "1000000", "1000001")

    def test_integers_in_a_buffer_of_floats_are_never_close(self):
        for update in (
            "((int *)marks)[0] += 1000000",
            "atomicAdd((int *)marks, 1000000)",
        ):
            text = SOURCE.replace("int *marks", "float *marks")
            self.build(
                text.replace("marks[threadIdx.x] += 1000000", update),
                PROGRAM.replace("'count', 1, 32", "'count', 1, 1"),
            )
            self.assert_verdict("different", "byte 0 of 'marks'", "1000000", "1000001")

    def test_floats_behind_a_pointer_to_bytes_are_floats(self):
        for kind, add in [
            ("void", "((float *)sums)[c] += x[r * columns + c];"),
            ("char", "atomicAdd((float *)(sums + 4 * c), x[r * columns + c]);"),
        ]:
            text = SOURCE.replace("float *sums", f"{kind} *sums")
            self.build(text.replace(ADD, add), PROGRAM)
            self.assert_verdict("close", "element", "x[r *", "x[(rows - 1 - r) *")

    def test_bytes_that_hold_floats_and_integers_are_compared_bit_by_bit(self):
        add = "((float *)sums)[c] += x[r * columns + c], ((int *)sums)[500] = 1;"
        text = SOURCE.replace("float *sums", "void *sums").replace(ADD, add)
        self.build(text, PROGRAM.replace("[0] * 500", "[0] * 501"))
        self.assert_verdict("different", "byte", "x[r *", "x[(rows - 1 - r) *")

    def test_a_new_block_and_grid_are_followed(self):
        self.assert_verdict("identical", "", "block(128)", "block(32)")
        self.assert_verdict(
            "different",
            "element 384 of",
            "blocksFor(columns, block.x)",
            "columns / 128",
        )

    def test_a_launch_that_the_driver_rejects_faults(self):
        self.assert_verdict("faults", "cannot launch it", "block(128)", "block(2048)")

    def test_what_one_launch_cannot_show_is_not_tried(self):
        for reason, *edit in [
            ("name or parameters", "int *marks)", "int *marks, int more)"),
            ("host code in 'run'", "(x, sums, rows,", "(x, sums, rows / 2,"),
            ("host code in 'run'", "Scale = 1.5f", "Scale = 2.5f"),
            ("does not follow", "blocksFor(columns, block.x)", "rand()"),
        ]:
            self.patch(*edit)
            trials = self.trials("--patch=edit.patch")
            self.assertEqual({t["verdict"] for t in trials}, {"not-tried"})
            self.assertIn(reason, " ".join(t["reason"] for t in trials))

    def test_a_patch_that_changes_nothing_says_so(self):
        self.assert_verdict("not-tried", "same machine code", ADD, f"{ADD} // Sums.")

    def test_a_patch_that_does_not_compile_says_why(self):
        self.patch(ADD, "oops;")
        reason = self.trials("--patch=edit.patch")[0]["reason"]
        self.assertIn(f'{self.folder}/app.cu(6): error: identifier "oops"', reason)

    def test_a_fault_ends_the_run(self):
        self.assert_verdict("faults", "ILLEGAL_ADDRESS", ADD, FAULT, status=2)
        self.assertIn("the run was ended", self.said)
        self.assertNotIn(run(*COMMAND[1:]).stdout, self.said)

    def test_a_hang_ends_the_run(self):
        spin = "while (*(volatile const float *)x > 0) {}"
        self.assert_verdict("faults", "it hangs", ADD, spin, status=2)

    def test_the_command_runs_again_on_request(self):
        self.patch(ADD, FAULT, "1000000", "1000001")
        trials = self.trials("--patch=edit.patch", "--rerun")
        self.assertEqual(
            {t["kernel"]: t["verdict"] for t in trials},
            {"sum": "faults", "count": "different"},
        )

    def test_a_header_and_a_file_as_windows_saves_it(self):
        self.write("in c/step.h", b"// Gr\xf6\xdfe\r\n#define STEP 1000000\r\n")
        self.write("in c/all.h", '#include "step.h"\n')
        text = '\ufeff#include "in c/all.h"\n' + SOURCE.replace("1000000", "STEP")
        self.build(text.replace("\n", "\r\n"), PROGRAM)
        self.assert_verdict("different", "'marks'", "1000000", "2", file="in c/step.h")
        self.assertEqual(self.trials()[0]["verdict"], "identical")

    def test_a_wrong_patch_is_refused_before_the_command_runs(self):
        self.patch("start()", "pass", file="app.py")
        self.write("old.patch", "--- a/app.cu\n+++ b/app.cu\n@@ -1 +1 @@\n-a\n+b\n")
        for name, why in [
            ("edit.patch", "no CUDA unit of this run reads"),
            ("old.patch", "patch failed"),
            ("app.cu", "cannot use the patch 'app.cu'"),
            ("none.patch", "No such file"),
        ]:
            done = run("warplint", "try", "--patch", name, *COMMAND, status=2)
            self.assertIn(why, done.stderr)
            self.assertEqual(done.stdout, "")


if __name__ == "__main__":
    unittest.main()
