// RUN: warplint --verbose %s -- 2>&1 | %check %s --check-prefix=HIDDEN
// RUN: not warplint --pedantic %s -- | %check %s --check-prefix=SHOWN

// HIDDEN: cuda-block-uniform-load: 1 pedantic finding hidden, no faster with the fix; see --pedantic
__global__ void scale(const float *gain, float *x) {
  x[threadIdx.x] *= gain[blockIdx.x];
  // SHOWN: :[[@LINE-1]]:21: warning: {{.*}} (pedantic: measured as nearly free)
}
