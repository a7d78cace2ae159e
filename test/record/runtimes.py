# REQUIRES: gpu
# RUN: %python %s
"""`record` and `try` under what no stand-in can imitate: the CUDA runtime, PyTorch,
CuPy, and threads that run at once."""

import importlib.util
import json
import unittest
from pathlib import Path

from linting import lint, run
from running import COMMAND, NVCC, WithDriver

APP = """
#include <cooperative_groups.h>
#include <cstdio>
#include <vector>
namespace {
__device__ int calls;
__constant__ int gain;
}
template <typename T> static __global__ void reverse(T *x) {
  extern __shared__ T tile[];
  static int runs;
  x += blockIdx.x * blockDim.x;
  tile[threadIdx.x] = x[threadIdx.x] * gain;
  __syncthreads();
  x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x] + 1;
  if (!threadIdx.x) atomicAdd(&calls, 1), atomicAdd(&runs, 1);
}
__global__ void total(const int *x, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum + i % 1024, 1 + x[i] % 7 * 0.1f);
}
__global__ void together(int *x) {
  x[blockIdx.x] += 2;
  cooperative_groups::this_grid().sync();
}
template <typename F> __global__ void each(F f) { f(threadIdx.x); }
void work() {
  const int n = 1 << 18, three = 3;
  std::vector<int> host(n);
  for (int i = 0; i < n; ++i) host[i] = i;
  int *x, made;
  float *sum;
  cudaMalloc(&x, 4 * n), cudaMalloc(&sum, 4096), cudaMemset(sum, 0, 4096);
  cudaMemcpy(x, host.data(), 4 * n, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(gain, &three, 4);
  cudaFuncSetAttribute(reverse<int>, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  reverse<<<n / 1024, 1024, 60000>>>(x);
  total<<<n / 256, 256>>>(x, sum, n);
  void *arguments[] = {&x};
  cudaLaunchCooperativeKernel((void *)together, 8, 1, arguments);
  const int limit = 9;
  each<<<1, 32>>>([x, last = limit] __device__(int i) { if (i < last) x[i] += 11; });
  cudaGraph_t graph;
  cudaGraphExec_t made_graph;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  total<<<4, 256>>>(x, sum, 1000);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&made_graph, graph);
  for (int i = 0; i < 5; ++i) cudaGraphLaunch(made_graph, 0);
  cudaMemcpy(host.data(), x, 4 * n, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&made, calls, 4);
  unsigned hash = 0;
  for (int word : host) hash = hash * 31 + word;
  printf("%u %d %s\\n", hash, made, cudaGetErrorName(cudaGetLastError()));
}
int main() { work(), cudaDeviceReset(), work(); }
"""

EXTENSION = """
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>
template <typename T>
__global__ void pool(at::PackedTensorAccessor32<T, 2> x, T *sums) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= x.size(1)) return;
  for (int r = 0; r < x.size(0); ++r)
    sums[c] += x[r][c];
}
at::Tensor run(at::Tensor x) {
  at::Tensor sums = at::zeros({x.size(1)}, x.options());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "pool", [&] {
    pool<<<(x.size(1) + 255) / 256, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(
        x.packed_accessor32<scalar_t, 2>(), sums.data_ptr<scalar_t>());
  });
  return sums;
}
TORCH_LIBRARY(demo, m) { m.def("pool", run); }
"""
TRAINING = """
import torch
from torch.utils.cpp_extension import load
load("demo", ["app.cu"], build_directory="build", is_python_module=False)
torch.manual_seed(0)
layer = torch.nn.Linear(64, 1 << 16).cuda()
optimizer = torch.optim.Adam(layer.parameters())
data = torch.utils.data.DataLoader(torch.randn(2560, 64), 256, num_workers=2, pin_memory=True)
for batch in data:
    y = layer(batch.cuda(non_blocking=True))
    loss = (y - torch.ops.demo.pool(y.detach()) / 256).square().mean()
    optimizer.zero_grad(), loss.backward(), optimizer.step()
print(loss.item(), layer.weight.double().sum().item())
"""
CUPY = '''
import cupy
kernel = cupy.RawKernel(r"""
extern "C" __global__ void rows(const float *x, float *y, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < width; ++j) sum += x[i * width + j];
  y[i] = sum;
}""", "rows")
x, y = cupy.ones(1 << 20, "f"), cupy.ones(1 << 20, "f")
for _ in range(3):
    kernel((4096,), (256,), (x, y, cupy.int32(1)))
print(y.sum())
'''


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"it needs {module}")


def recorded(*command):
    run("warplint", "record", *command)
    kernels = json.loads(Path("warplint-launches.json").read_text())["kernels"]
    return {kernel["name"]: kernel for kernel in kernels}


class Runtime(WithDriver):
    command = ("--", "./app")

    def compile(self, *more):
        flags = ["--extended-lambda", "--default-stream=per-thread", *more]
        self.write("app.cu", APP)
        self.write(".warplint.yaml", f"Flags: {json.dumps(flags)}")
        run(NVCC, *flags, "app.cu", "-o", "app")

    def verdict(self, *arguments):
        return self.assert_verdict(*arguments, command=self.command)

    def test_every_kind_of_launch_is_recorded_across_a_reset(self):
        self.compile("-arch=native")
        kernels = recorded(*self.command)
        self.assertEqual(sorted(k["count"] for k in kernels.values()), [2, 2, 2, 12])
        for kernel in kernels.values():
            self.assertIn("parameters", kernel)
            self.assertTrue(all(launch["ns"] for launch in kernel["launches"]))
        (each,) = (k for name, k in kernels.items() if "each" in name)
        self.assertEqual(list(each["launches"][0]["arguments"].values()), [9])

    def test_static_and_anonymous_variables_and_a_missing_barrier(self):
        self.compile("-arch=native")
        self.verdict("identical", "", "] + 1;", "] + gain / 3;")
        self.verdict("different", "'x'", "__syncthreads();", "")

    def test_atomics_on_floats_are_close(self):
        self.compile("-arch=native")
        self.verdict("close", "'sum'", "i < n)", "i <= n - 1 && sum)")
        self.verdict("different", "'sum'", "i < n)", "i < n - 1)")

    def test_a_cooperative_launch_and_a_lambda(self):
        self.compile("-arch=native")
        self.verdict("different", "'x'", "+= 2;", "+= 3;")
        self.verdict("different", "differs", "+= 11", "+= 12")

    def test_a_program_that_the_driver_compiles(self):
        self.compile()
        self.verdict("identical", "", "] + 1;", "] + gain / 3;")

    def test_relocatable_code_is_refused(self):
        self.compile("-arch=native", "-rdc=true")
        self.patch("+= 2;", "+= 3;")
        for trial in self.trials("--patch=edit.patch", command=self.command):
            self.assertIn("-rdc", trial["reason"])


class Python(WithDriver):
    @needs("cupy")
    def test_cupy(self):
        self.write("app.py", CUPY)
        self.assertTrue(lint()["findings"])
        (launch,) = recorded(*COMMAND)["rows"]["launches"]
        self.assertEqual((launch["arguments"], launch["count"]), ({"width": 1}, 3))
        self.assertEqual(lint("--launches=warplint-launches.json")["findings"], [])

    def extension(self):
        self.write("app.cu", EXTENSION)
        self.write("app.py", TRAINING)
        Path("build").mkdir()
        run(*COMMAND[1:])

    @needs("torch")
    def test_a_training_loop_is_recorded(self):
        self.extension()
        kernels = recorded(*COMMAND)
        (pool,) = (k for name, k in kernels.items() if "pool<float>" in name)
        self.assertEqual(pool["count"], 10)
        self.assertLessEqual(
            {256, 65536}, set(pool["launches"][0]["arguments"].values())
        )
        self.assertGreater(len(kernels), 10)

    @needs("torch")
    def test_a_new_grid_follows_from_an_accessor(self):
        self.extension()
        self.assert_verdict("identical", "", "255) / 256, 256", "63) / 64, 64")

    @needs("torch")
    def test_a_trial_in_expandable_segments(self):
        self.set(PYTORCH_CUDA_ALLOC_CONF="expandable_segments:True")
        self.extension()
        self.assert_verdict("different", "'sums'", "r < x.size(0)", "r < x.size(0) - 1")


if __name__ == "__main__":
    unittest.main()
