// The threads read down one column of a row-major matrix, and use four bytes
// of each sector that they fetch.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *Matrix, float *Out, int Column,
                        int Pitch) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Row] = Matrix[Row * Pitch + Column];
}

__global__ void fixed(const float *Matrix, float *Out, int Column, int Rows) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Row] = Matrix[Column * Rows + Row];
}

void setUp(Bench &B) {
  const int Column = 5;
  const int Pitch = 24;
  const int Rows = B.threads(Pitch * sizeof(float));
  const auto Matrix = B.randomFloats(Rows * Pitch);
  const auto Out = B.output<float>(Rows);
  B.flagged(flagged,
            [=] { flagged<<<Rows / 256, 256>>>(Matrix, Out, Column, Pitch); });
  B.fixed(fixed,
          [=] { fixed<<<Rows / 256, 256>>>(Matrix, Out, Column, Rows); });
  B.expect(Side::Flagged, Out,
           [=](int Row) { return Matrix.at(Row * Pitch + Column); });
  B.expect(Side::Fixed, Out,
           [=](int Row) { return Matrix.at(Column * Rows + Row); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default, "one element of each row",
              "column-major matrix", setUp);
