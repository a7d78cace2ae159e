// RUN: %expect %s
// 9,600 bytes per thread stay in the stack frame because the array's address is stored.
__global__ void publishScratch(float *out) {
  float4 scratch[600]; // default: local-array
  __shared__ float4 *volatile current;
  current = scratch;
  out[threadIdx.x] = current != nullptr;
}
