// RUN: %expect %s

#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void bytes(const unsigned char *in, unsigned char *out, int n) {
  if (T < n) out[T] = 255 - in[T]; // default: narrow-access: 16 neighbouring elements
}

__global__ void striding(const short *a, short *b, int n) {
  for (int i = T; i < n; i += gridDim.x * blockDim.x) b[i] += a[i]; // pedantic: narrow-access: only 2 bytes
}

__global__ void words(const float *in, float *out) { out[T] = in[T]; }
__global__ void vectors(const uchar4 *in, uchar4 *out) { out[T] = in[T]; }
__global__ void fills(char *out) { out[T] = 1; }
__global__ void gathers(const unsigned char *at, const char *table, char *out) { out[T] = table[at[T]]; }
__global__ void atAnyStride(const char *in, char *out, int n) { out[T] = in[T / n]; }

__global__ void computes(const short *in, short *out) {
  out[T] = powf(sinf(in[T]), 1.7f) * powf(in[T], 0.3f) * powf(in[T], 0.7f) * powf(in[T], 0.9f);
}

__global__ void little(const char *in, char *out) { out[T] = in[T]; }
void launch(char *p) { little<<<4, 256>>>(p, p); }

// warplint: typical gridDim.x=65536
template <class E> __global__ void generic(const E *in, E *out) {
  out[T] = in[T]; // default: narrow-access: 1 of the 2 instantiations
}
template __global__ void generic(const short *, short *);
template __global__ void generic(const float *, float *);
