// With KeepMain.cu: keep() compiles for every kind of value, and two files
// that use it link.

#include <warplint/keep.cuh>

#include <cuda_fp16.h>

enum class Colour : char { Red };

struct Bytes {
  char Values[3];
};

__global__ void keepEachKind(float *Pointer, volatile int Volatile, __half Half,
                             float4 Vector, Bytes Odd) {
  const double Array[2] = {Pointer[0], Pointer[1]};
  warplint::keep(Pointer);
  warplint::keep(Volatile);
  warplint::keep(Half);
  warplint::keep(Vector);
  warplint::keep(Odd);
  warplint::keep(Array);
  warplint::keep(Colour::Red);
  warplint::keep(*Pointer > 0);
}
