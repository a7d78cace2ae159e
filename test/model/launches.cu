// RUN: %expect %s
// REQUIRES: nvcc
#include <algorithm>
#include <tuple>
#include <utility>

// Strided unless the block is one thread wide.
#define COLUMNS(name) __global__ void name(float *m, int n) { m[threadIdx.x * n + threadIdx.y] = 0; }
COLUMNS(inLambda) COLUMNS(inGenericLambda) COLUMNS(byPointer) COLUMNS(orThis) COLUMNS(byFields)
COLUMNS(byHelper) COLUMNS(byReference) COLUMNS(byWrapper) COLUMNS(byMember) COLUMNS(byRuntime)
COLUMNS(byConfig) COLUMNS(byTable) COLUMNS(byBinding)
COLUMNS(overwritten) // pedantic: strided-access
COLUMNS(changedByHelper) // pedantic: strided-access
COLUMNS(secondCaller) // default: strided-access
COLUMNS(seventh) // pedantic: strided-access

dim3 tall(int n) { return dim3(1, std::min(n, 128)); }
void makeTall(dim3 &block) { block.x = 1; block.y = 64; }
std::tuple<dim3, dim3> shapes(int n) { return {dim3(n), tall(n)}; }
void widen(dim3 *block);
template <class K, class... A> void launch(K kernel, dim3 block, A &&...a) { kernel<<<1, block>>>(std::forward<A>(a)...); }
void forward(float *m, int n, int wide) { secondCaller<<<1, dim3(wide, 32)>>>(m, n); }
struct Solver {
  dim3 block;
  Solver(int height) : block(1, height) {}
  void step(float *m, int n) const { byMember<<<1, block>>>(m, n); }
};

void run(float *m, int n, bool flag) {
  const int one = 1;
  dim3 thin(one, 64);
  [&] { inLambda<<<1, thin>>>(m, n); }();
  [=](auto wide) { inGenericLambda<<<1, dim3(wide, 64)>>>(m, n); }(1);
  auto kernel = byPointer;
  if (flag) kernel = orThis;
  kernel<<<1, thin>>>(m, n);
  void (*const table[])(float *, int) = {byTable, byPointer};
  table[flag]<<<1, thin>>>(m, n);
  dim3 fields;
  fields.y = n;
  byFields<<<1, fields>>>(m, n);
  byHelper<<<1, tall(n)>>>(m, n);
  auto [grid, block] = shapes(n);
  byBinding<<<grid, block>>>(m, n);
  dim3 given(32, 8);
  makeTall(given);
  byReference<<<1, given>>>(m, n);
  launch(byWrapper, thin, m, n);
  Solver(64).step(m, n);
  void *arguments[] = {&m, &n};
  cudaLaunchKernel((void *)byRuntime, 1, thin, arguments, 0, 0);
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = thin;
  cudaLaunchKernelEx(&config, byConfig, m, n);

  fields.x = 32, fields.y = 8;
  overwritten<<<1, fields>>>(m, n);
  widen(&given);
  changedByHelper<<<1, given>>>(m, n);
  forward(m, n, 1);
  forward(m, n, 32);
  seventh<<<1, 32>>>(m, 1); seventh<<<2, 32>>>(m, 1); seventh<<<3, 32>>>(m, 1); seventh<<<4, 32>>>(m, 1);
  seventh<<<5, 32>>>(m, 1); seventh<<<6, 32>>>(m, 1); seventh<<<7, 32>>>(m, 64);
}

// Strided unless an argument, or the grid, says otherwise.
struct Shape { int rows, columns; };
__global__ void byAddress(float *m, int n) { m[threadIdx.x * n] = 0; }
__global__ void byRecord(float *m, Shape s) { m[threadIdx.x * s.columns] = 0; }
__global__ void byGrid(float *m) { m[threadIdx.x * gridDim.x + blockIdx.x] = 0; }
__global__ void thinBlock(float *m, int n) { m[threadIdx.y * n + blockIdx.x * blockDim.x + threadIdx.x] = 0; } // default: strided-access: the block is 2 threads wide
__global__ void alongY(float *m, int n) {
  for (int i = 0; i < n; ++i) m[threadIdx.y * n + i] = 0; // default: non-interleaved-buffer: a block of 1x256 threads is assumed
}
void runOthers(float *m, int n) {
  int columns = 1;
  void *arguments[] = {&m, &columns};
  cudaLaunchKernel(byAddress, 1, 32, arguments);
  Shape s;
  s.rows = n, s.columns = 1;
  byRecord<<<1, 32>>>(m, s);
  byGrid<<<1, 32>>>(m);
  thinBlock<<<n, dim3(2, 64)>>>(m, n);
}
