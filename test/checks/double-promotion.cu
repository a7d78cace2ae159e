// RUN: %expect %s

__global__ void literal(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) v = v * 0.99 + 0.01; // default: double-promotion: the double literal '0.99'
  x[threadIdx.x] = v;
}

__global__ void compound(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) v *= 1.1; // default: double-promotion
  x[threadIdx.x] = v;
}

__global__ void function(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) v = pow(v, 1.5); // default: double-promotion
  x[threadIdx.x] = v;
}

__global__ void streaming(float *x) {
  x[threadIdx.x] = x[threadIdx.x] * 0.1; // pedantic: double-promotion
}

__global__ void foldsAway(float *x, int n) {
  float v = x[threadIdx.x];
  const float third = 1.0 / 3.0;
  for (int i = 0; i < n; ++i) {
    v = v * 0.5;
    v += third;
  }
  x[threadIdx.x] = v;
}

__global__ void explicitCast(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) v = static_cast<float>(static_cast<double>(v) * 0.99 + 0.01);
  x[threadIdx.x] = v;
}

__global__ void deliberateAccumulator(const float *in, float *x, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i * n + threadIdx.x] * 0.1;
  x[threadIdx.x] = sum;
}

__global__ void floatOverload(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) v = sqrt(v) + 0.1f;
  x[threadIdx.x] = v;
}

__global__ void integerPower(float *x) {
  x[threadIdx.x] = pow(x[threadIdx.x], 3) * pow(x[threadIdx.x], 2); // default: double-promotion: the call to 'pow'
}
__global__ void choice(float *x, const int *pick) {
  x[threadIdx.x] += pick[threadIdx.x] ? x[0] : 0.0; // pedantic: double-promotion
}
__global__ void comparison(const float *x, int *out) {
  out[threadIdx.x] = x[threadIdx.x] < 0.1; // pedantic: double-promotion: this comparison
}
// The PTX of these has no double.
__global__ void stillFloat(float *x, int *out) {
  const float v = x[threadIdx.x];
  x[threadIdx.x] = x[0] * (v > 0 ? v : 0.0);
  x[1] = out[0] ? v : 0.1;
  out[threadIdx.x] = v < 0.5;
}

__global__ void deduced(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) {
    auto damped = v * 0.97;
    v = damped + 1; // default: double-promotion: '0.97'
  }
  x[threadIdx.x] = v;
}

__global__ void declared(float *x, int n) {
  float v = x[threadIdx.x];
  for (int i = 0; i < n; ++i) {
    const double damped = v * 0.97;
    v = damped + 1;
  }
  x[threadIdx.x] = v;
}
