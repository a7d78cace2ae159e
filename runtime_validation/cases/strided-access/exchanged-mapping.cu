// The remainder of a flat index picks the row, so a warp runs down a column.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Size) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Row = Thread % Size, Column = Thread / Size;
  Out[Row * Size + Column] = In[Row * Size + Column] + Row;
}

__global__ void fixed(const float *In, float *Out, int Size) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Row = Thread / Size, Column = Thread % Size;
  Out[Row * Size + Column] = In[Row * Size + Column] + Row;
}

void setUp(Bench &B) {
  const int Size = B.squareSide(2 * sizeof(float));
  const auto In = B.randomFloats(Size * Size);
  const auto Out = B.output<float>(Size * Size);
  B.flagged(flagged,
            [=] { flagged<<<Size * Size / 256, 256>>>(In, Out, Size); });
  B.fixed(fixed, [=] { fixed<<<Size * Size / 256, 256>>>(In, Out, Size); });
  B.expect(Out, [=](int I) { return In.at(I) + I / Size; });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default, "/ and % exchanged",
              "% picks the column", setUp);
