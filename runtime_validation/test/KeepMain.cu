// The second file of the program in KeepTypes.cu; it keeps a type of that one.

#include <warplint/keep.cuh>

__global__ void keepAgain(float4 Vector) { warplint::keep(Vector); }

int main() {}
