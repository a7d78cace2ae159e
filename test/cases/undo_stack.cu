// RUN: %expect %s
// The array is a member of a templated struct and is indexed by a run-time top-of-stack inside its methods.
#include <cuda_runtime.h>

template <typename T, int Depth>
struct UndoStack {
  T slots[Depth];
  int top = 0;
  __device__ void push(T v) {
    if (top < Depth) slots[top++] = v;
  }
  __device__ T pop(T fallback) { return top > 0 ? slots[--top] : fallback; }
};

// A zero posting undoes the previous one; postings is step-major.
template <typename T>
__global__ void replayLedger(const T *postings, T *balance, int accounts, int steps) {
  for (int a = blockIdx.x * blockDim.x + threadIdx.x; a < accounts; a += gridDim.x * blockDim.x) {
    UndoStack<T, 24> history; // default: local-array: the gain needs the fix of this finding too
    T now = 0;
    for (int s = 0; s < steps; ++s) {
      T amount = postings[s * accounts + a];
      if (amount == 0) {
        now = history.pop(now);
      } else {
        history.push(now);
        now += amount;
      }
    }
    balance[a] = now;
  }
}

void replay(const long long *postings, long long *balance, int accounts, int steps) {
  replayLedger<<<120, 256>>>(postings, balance, accounts, steps); // default: underfilled-launch
}
