# RUN: %python %s
# REQUIRES: nvcc
"""Which GPU a command stands for, and what its flags change."""

import unittest

from linting import InScratchFolder, bad_kernel, lint


def cmake(number):
    return f"--generate-code=arch=compute_{number},code=[compute_{number},sm_{number}]"


class Architectures(InScratchFolder):
    def gpu(self, *flags):
        self.write("a.cu", bad_kernel())
        (found,) = lint("--pedantic", "a.cu", "--", *flags)["findings"]
        return found["estimate"]["gpu"]

    def test_each_has_its_own_gpu(self):
        for number, name in {
            52: "Tesla M60",
            75: "T4",
            87: "AGX Orin",
            103: "B300",
            110: "Thor",
            121: "GB10",
        }.items():
            self.assertEqual(self.gpu(f"-arch=sm_{number}"), name)

    def test_cmakes_default_is_no_choice(self):
        self.assertEqual(self.gpu(cmake(52)), "H100")
        self.assertEqual(self.gpu(cmake(80)), "A100")
        self.assertEqual(self.gpu(cmake(70), cmake(75)), "T4")

    def test_the_last_arch_wins_and_gencode_adds_up(self):
        self.assertEqual(self.gpu("-arch=sm_90", "-arch=sm_80"), "A100")
        self.assertEqual(self.gpu(cmake(89), "-arch=sm_80"), "RTX 4090")

    def test_bounds_that_the_gpu_cannot_meet_limit_no_registers(self):
        self.write(
            "a.cu",
            """__global__ void __launch_bounds__(1024, 2) k(float *x, int n) {
              float a[40];
              for (int j = 0; j < 40; ++j) a[j] = x[j * 1024 + threadIdx.x];
              for (int t = 0; t < n; ++t)
                for (int j = 0; j < 40; ++j) a[j] *= a[(j + 1) % 40];
              for (int j = 0; j < 40; ++j) x[j * 1024 + threadIdx.x] = a[j];
            }""",
        )
        self.assertTrue(lint("a.cu", "--", "-arch=sm_90")["findings"])
        self.assertFalse(lint("a.cu", "--", "-arch=sm_86")["findings"])

    def test_a_default_stream_for_each_thread_changes_no_finding(self):
        self.write(
            "a.cu",
            """#include <ctime>
            __global__ void k() {}
            void up(int *to, int *from, int n) {
              for (int i = 0; i < n; ++i)
                cudaMemcpy(to + i, from + i, 4, cudaMemcpyHostToDevice);
            }
            long timed(cudaStream_t s, long *queued) {
              const long first = clock();
              k<<<1, 1, 0, s>>>();
              const long second = clock();
              cudaStreamSynchronize(s);
              const long third = clock();
              *queued = second - first;
              return third - first;
            }""",
        )
        usual = lint("a.cu", "--")["findings"]
        self.assertEqual([f["check"] for f in usual], ["cuda-host-loop-overhead"])
        own = lint("a.cu", "--", "--default-stream=per-thread")["findings"]
        self.assertEqual(own, usual)


if __name__ == "__main__":
    unittest.main()
