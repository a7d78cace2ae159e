// Each thread sums one row of a sparse matrix, whose bounds it looks up.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int RowLength = 64;

__global__ void number(int *First, int Rows) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  if (Row <= Rows)
    First[Row] = Row * RowLength;
}

__global__ void flagged(const int *First, const float *Values, float *Out) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = First[Row]; I < First[Row + 1]; ++I)
    Sum += Values[I];
  Out[Row] = Sum;
}

__global__ void fixed(const int *First, const float *Values, float *Out) {
  const int Row = (blockIdx.x * blockDim.x + threadIdx.x) / 8;
  const int Lane = threadIdx.x % 8;
  float Sum = 0;
  for (int I = First[Row] + Lane; I < First[Row + 1]; I += 8)
    Sum += Values[I];
  for (int Distance = 4; Distance; Distance /= 2)
    Sum += __shfl_xor_sync(~0U, Sum, Distance);
  if (!Lane)
    Out[Row] = Sum;
}

void setUp(Bench &B) {
  const int Rows = B.threads(RowLength * sizeof(float));
  const auto First = B.output<int>(Rows + 1);
  const auto Values = B.randomFloats(Rows * RowLength);
  const auto Out = B.output<float>(Rows);
  number<<<Rows / 256 + 1, 256>>>(First, Rows);
  B.flagged(flagged, [=] { flagged<<<Rows / 256, 256>>>(First, Values, Out); });
  B.fixed(fixed, [=] { fixed<<<Rows / 32, 256>>>(First, Values, Out); });
  B.expect(Out, [=](int Row) {
    double Sum = 0;
    for (int I = 0; I < RowLength; ++I)
      Sum += Values.at(Row * RowLength + I);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default, "sparse rows of 64",
              "8 lanes share a row", setUp);
