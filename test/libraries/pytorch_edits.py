# RUN: env PYTHONPATH=%libraries:%S/../support %python %s
# REQUIRES: nvcc, libraries
"""Edits of kernels that use PyTorch's own macros."""

import unittest

from linting import InScratchFolder, run

GATHER = """#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/detail/KernelUtils.h>
template <class T>
static __global__ void gather(const T *table, const int *picks, T *out, int rows, int cols) {
  CUDA_KERNEL_LOOP(row, rows) {
    for (int j = 1; j < cols; ++j)
      out[row * cols + j] = table[picks[row] * cols + j];
  }
}
void gathers(at::Tensor table, at::Tensor picks, at::Tensor out, cudaStream_t stream) {
  const int rows = out.size(0), cols = out.size(1);
  dim3 threads(512);
  AT_DISPATCH_FLOATING_TYPES(table.scalar_type(), "gather", [&] {
    gather<<<(rows + 511) / 512, threads, 0, stream>>>(
        table.data_ptr<scalar_t>(), picks.data_ptr<int>(), out.data_ptr<scalar_t>(), rows, cols);
  });
}
"""


class PyTorchEdits(InScratchFolder):
    def test_a_warp_for_each_row_of_a_kernel_loop(self):
        path = self.write("gather.cu", GATHER)
        run("warplint", "--unsafe-fixes", path)
        text = path.read_text()
        self.assertIn("for (int row = blockIdx.x * (blockDim.x / 8) + ", text)
        self.assertIn("for (int j = 1 + lane; j < cols; j += 8)", text)
        self.assertIn("<<<((rows + 511) / 512) * 8, threads, 0, stream>>>", text)


unittest.main()
