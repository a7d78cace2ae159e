#pragma once

inline __device__ void fill(float *row, int length) {
  for (int i = 0; i < length; ++i)
    row[i] = 1;
}
