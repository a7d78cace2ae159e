// cuda_runtime.h has all that is kept of this header.
