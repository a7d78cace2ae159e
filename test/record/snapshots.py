# REQUIRES: driver
# RUN: %python %s
"""A trial leaves the program's memory as it was, or is refused. Every test also
compares the program's output with and without `try`."""

import unittest

from running import WithDriver, on_stand_in

SOURCE = """
__device__ int calls;
__constant__ int step[2] = {1, 2};
extern "C" __global__ void bump(int *x, int stride) {
  x[threadIdx.x * stride] += step[threadIdx.x & 1];
  atomicAdd(&calls, 1);
}
extern "C" __global__ void follow(int **table) { table[threadIdx.x][0] += 5; }
extern "C" __global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
extern "C" __global__ void tick(int *count) { ++*count; }
extern "C" __global__ void stamp(int *x) { x[0] = clock64(); x[1] += 3; }
extern "C" __global__ void await(int *x) { while (!atomicAdd(x, 0)) {} x[1] += 9; }
extern "C" __global__ void talk(int *x) { if (x[0] += 7; x[1]) printf("%d", x[0]); }
"""
SAME = (
    "atomicAdd(&calls, 1);",
    "if (!threadIdx.x) atomicAdd(&calls, (int)blockDim.x);",
)
BUMP = """
start()
x = {}
write(x, 'i', [0] * 32)
launch('bump', 1, 32, x, 1)
show(x, 32), show(variable('calls'), 1)
"""
PLAIN = BUMP.format("array('i', [0] * 32)")


class Snapshots(WithDriver):
    def setUp(self):
        super().setUp()
        self.build(SOURCE, PLAIN)

    def test_variables_have_the_programs_values(self):
        self.program(
            PLAIN.replace("launch", "write(variable('step'), 'i', [8, 9])\nlaunch")
        )
        self.assert_verdict("identical", "", *SAME)
        self.assert_verdict("different", "'calls'", "&calls, 1", "&calls, 2")
        self.assert_verdict(
            "different", "'x'", "step[threadIdx.x & 1]", "1 + (threadIdx.x & 1)"
        )

    def test_an_edit_of_a_variables_first_values_is_seen(self):
        self.patch("{1, 2}", "{1, 3}")
        (trial,) = self.trials("--patch=edit.patch")
        self.assertEqual(trial["verdict"], "different")

    def test_an_unmatched_variable_is_refused(self):
        self.assert_verdict(
            "not-tried",
            "'calls' is unmatched after",
            "calls",
            "runs",
            *("[threadIdx.x & 1]", "[0]"),
        )
        self.write("app.cu", SOURCE.replace("calls", "runs"))
        self.assert_verdict(
            "not-tried", "'calls' is unmatched; build", "&runs, 1", "&runs, 2"
        )

    def test_an_edits_own_module_is_not_taken_for_the_programs(self):
        self.program(PLAIN.replace("launch", "launch('tick', 1, 1, x)\nlaunch"))
        more = ("++*count;", "*count += one;", "int calls;", "int calls, one = 1;")
        self.patch(*SAME, *more)
        trials = self.trials("--patch=edit.patch")
        self.assertEqual([t["verdict"] for t in trials], ["identical"] * 2)

    def test_a_program_that_was_built_from_other_source_is_refused(self):
        self.write("app.cu", SOURCE.replace("+= step", "-= step"))
        self.assert_verdict("not-tried", "gives other results", *SAME)

    def test_a_table_of_pointers_is_followed(self):
        self.program(
            """
            start()
            cells = [array('i', [i]) for i in range(4)]
            launch('follow', 1, 4, array('Q', cells))
            for cell in cells: show(cell, 1)
            """
        )
        self.assert_verdict(
            "different", "no argument", "+= 5", "+= 5 + threadIdx.x / 3"
        )

    def test_a_buffer_may_span_several_mappings(self):
        self.program(
            """
            start()
            x = write(mapped(3), 'i', [0] * (3 << 19))
            launch('bump', 1, 3, x, 1 << 19)
            show(x, 3 << 19)
            """
        )
        last = "+= threadIdx.x / 2 + step"
        self.assert_verdict("different", f"byte {4 << 20} of 'x'", "+= step", last)

    def test_memory_from_a_pool_is_saved(self):
        self.program(BUMP.format("result('cuMemAllocAsync', 128, 0)"))
        self.assert_verdict("identical", "", *SAME)

    def test_another_threads_work_is_not_undone(self):
        self.program(
            """
            import threading
            start()
            x, count, made, done = array('i', [0] * 32), array('i', [0]), 0, False
            def work():
                global made
                call('cuCtxSetCurrent', context)
                stream = result('cuStreamCreate', 1)
                while not done:
                    launch('tick', 1, 1, count, stream=stream)
                    made += 1
            other = threading.Thread(target=work)
            other.start()
            while made < 10: pass
            launch('bump', 1, 32, x, 1)
            done = True
            other.join()
            print('lost', made - read(count, 'i', 1)[0])
            """
        )
        self.assert_verdict("identical", "", *SAME)
        self.assertIn("lost 0\n", self.said)

    def test_a_launch_that_finds_its_answer_there_is_no_evidence(self):
        program = """
            start()
            to, source = array('i', range(32)), array('i', range(32))
            launch('copy', 1, 32, to, source)
            {}
            show(to, 32)
            """
        wrong = ("{ to[", "{ if (threadIdx.x) to[")
        self.program(program.format(""))
        self.assert_verdict("no-evidence", "changed no memory", *wrong)
        again = "launch('copy', 1, 32, write(to, 'i', [9] * 32), source)"
        self.program(program.format(again))
        self.assert_verdict("different", "'to'", *wrong)

    def test_a_small_warm_up_does_not_stand_for_the_rest(self):
        self.program(PLAIN.replace("launch", "launch('bump', 1, 1, x, 1)\nlaunch"))
        self.assert_verdict("different", "'x'", "[threadIdx.x & 1]", "[0]")

    def test_a_warm_up_on_zeros_does_not_either(self):
        self.program(
            """
            start()
            to, source = array('i', [7] * 32), array('i', [0] * 32)
            launch('copy', 1, 32, to, source)
            launch('copy', 1, 32, to, write(source, 'i', range(32)))
            show(to, 32)
            """
        )
        self.assert_verdict("different", "'to'", "from[threadIdx.x]", "from[0]")

    def test_a_kernel_that_waits_for_another_is_refused(self):
        self.program(
            "start()\nx = array('i', [1, 0])\nlaunch('await', 1, 1, x)\nshow(x, 2)"
        )
        self.assert_verdict("not-tried", "waits on memory", "+= 9", "+= 8")

    def test_a_table_may_point_into_the_heap_of_device_code(self):
        grow = 'extern "C" __global__ void grow(void **p) { *p = malloc(4); }'
        program = """
            start()
            table = array('Q', [0])
            launch('grow', 1, 1, table), launch('follow', 1, 1, table)
            print(read(table, 'Q', 1) > (0,))
            """
        self.build(f"#include <stdlib.h>{SOURCE}{grow}\n", program)
        self.assert_verdict("not-tried", "got from malloc", "+= 5", "+= 6")

    def test_a_kernel_whose_result_varies_is_unstable(self):
        self.program(
            "start()\nx = array('i', [0, 0])\nlaunch('stamp', 1, 1, x)\nshow(x + 4, 1)"
        )
        self.assert_verdict("unstable", "two runs of the original", "+= 3", "+= 4")

    def test_managed_and_host_memory_are_refused(self):
        self.program(BUMP.format("result('cuMemAllocManaged', 128, 1)"))
        self.assert_verdict("not-tried", "managed memory", *SAME)
        self.program(
            """
            start()
            cell = write(result('cuMemAllocHost_v2', 4), 'i', [0])
            launch('follow', 1, 1, array('Q', [cell]))
            launch('bump', 1, 32, array('i', [0] * 32), 1)
            show(cell, 1)
            """
        )
        self.patch("+= 5", "+= 6", *SAME)
        reasons = {t["kernel"]: t["reason"] for t in self.trials("--patch=edit.patch")}
        self.assertEqual(
            reasons, {"bump": "", "follow": "the kernel can reach the host's memory"}
        )

    def test_shared_memory_of_processes_is_refused(self):
        export = "call('cuIpcGetMemHandle', ctypes.create_string_buffer(64), x)\nlaunch"
        self.program(PLAIN.replace("launch", export))
        self.assert_verdict("not-tried", "another process", *SAME)

    def test_printf_is_refused(self):
        self.program(
            "start()\nx = array('i', [0, 0])\nlaunch('talk', 1, 1, x)\nshow(x, 1)"
        )
        self.assert_verdict("not-tried", "may call printf", "+= 7", "+= 8")

    def test_a_kernel_that_runs_only_in_a_graph_is_not_tried(self):
        graph = "call('cuGraphLaunch', captured(lambda s: launch('bump', 1, 32, x, 1, stream=s)), 0)"
        self.program(PLAIN.replace("launch('bump', 1, 32, x, 1)", graph))
        self.assert_verdict("not-tried", "only in graphs", *SAME)

    @on_stand_in
    def test_too_little_memory_and_untracked_memory_are_refused(self):
        self.program(BUMP.format("ctypes.addressof(own := (ctypes.c_int * 32)())"))
        self.assert_verdict("not-tried", "'x' points outside", *SAME)
        table = "array('Q', [ctypes.addressof(own := ctypes.c_int())])"
        self.program(f"start()\nlaunch('follow', 1, 1, {table})\nprint(own.value)")
        self.assert_verdict("not-tried", "the host's memory", "+= 5", "+= 6")
        self.program(PLAIN)
        self.set(STAND_IN_FREE_BITS="20")
        self.assert_verdict("not-tried", "too little memory", *SAME)


if __name__ == "__main__":
    unittest.main()
