// RUN: %expect %s
// A grid-stride loop gives each thread a whole row, and the row-major stride is hidden in a view's operator().
#include <cuda_runtime.h>

template <typename T>
struct Sheet {
  T *cells;
  int questions;
  __device__ T &operator()(int pupil, int question) const {
    return cells[size_t(pupil) * questions + question];
  }
};

__device__ inline int firstItem() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int itemStep() { return gridDim.x * blockDim.x; }

template <typename T>
__global__ void totalMarks(Sheet<const T> marks, T *totals, int pupils) {
  for (int pupil = firstItem(); pupil < pupils; pupil += itemStep()) {
    T sum = 0;
    for (int q = 0; q < marks.questions; ++q) sum += marks(pupil, q); // default: non-interleaved-buffer
    totals[pupil] = sum;
  }
}

void mark(const int *cells, int *totals, int pupils) {
  totalMarks<int><<<256, 128>>>(Sheet<const int>{cells, 400}, totals, pupils); // pedantic: underfilled-launch
}
