// RUN: %expect %s
// As in Kokkos, a range runs in blocks that are one thread wide.
namespace Kokkos {
struct View {
  double *data;
  long stride;
  __device__ double &operator()(int i) const { return data[i]; }
  __device__ double &operator()(int i, int j) const { return data[i * stride + j]; }
};
template <class F> __global__ void launch(F body) { body(blockIdx.x * blockDim.y + threadIdx.y); }
template <class F> void parallel_for(int n, F body) { launch<<<n / 256, dim3(1, 256)>>>(body); }
} // namespace Kokkos

void run(Kokkos::View a, Kokkos::View b, int rows, int columns) {
  Kokkos::parallel_for(rows, [=] __device__(int i) {
    for (int j = 0; j < columns; ++j) a(i, j) *= 2; // default: non-interleaved-buffer: LayoutLeft for its first index
  });
  Kokkos::parallel_for(rows, [=] __device__(int i) {
    b(i) = a(i, columns / 2); // default: strided-access: LayoutLeft for its first index
  });
  // One index has no other layout, and exchanging x and y would leave the warps as they are.
  Kokkos::parallel_for(rows, [=] __device__(int i) {
    for (int j = 0; j < columns; ++j) b(i * columns + j) *= 2; // default: non-interleaved-buffer: give each row a warp
  });
}
