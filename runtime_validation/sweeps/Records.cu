// From what size an array of records costs time: for one field, which is the
// same as a constant stride, and for a copy of the whole record.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void copyField(const float *In, float *Out, int InStride,
                          int OutStride) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread * OutStride] = In[Thread * InStride];
}

template <int InStride, int OutStride> void field(Bench &B) {
  const int Threads = B.threads(InStride * OutStride * sizeof(float));
  const auto In = B.randomFloats(InStride * Threads);
  // Not poisoned, since the other fields must stay as they are.
  const auto Out = B.randomFloats(OutStride * Threads);
  const auto PackedIn = B.randomFloats(Threads);
  const auto PackedOut = B.output<float>(Threads);
  B.flagged(copyField, [=] {
    copyField<<<Threads / 256, 256>>>(In, Out, InStride, OutStride);
  });
  B.fixed(copyField, [=] {
    copyField<<<Threads / 256, 256>>>(PackedIn, PackedOut, 1, 1);
  });
  B.expect(Side::Flagged, Out, [=](int I) {
    return I % OutStride ? Out.at(I) : In.at(I / OutStride * InStride);
  });
  B.expect(Side::Fixed, PackedOut, [=](int I) { return PackedIn.at(I); });
}

template <int Fields> struct Record {
  float Field[Fields];
};

template <int Fields>
__global__ void copyRecord(const Record<Fields> *In, Record<Fields> *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread];
}

template <int Fields>
__global__ void copyArrays(const float *In, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  // All loads come before the stores, as they do in a record's assignment.
  Record<Fields> Copy;
  for (int I = 0; I < Fields; ++I)
    Copy.Field[I] = In[I * Threads + Thread];
  for (int I = 0; I < Fields; ++I)
    Out[I * Threads + Thread] = Copy.Field[I];
}

template <int Fields> void whole(Bench &B) {
  using Element = Record<Fields>;
  const int Threads = B.threads(2 * sizeof(Element));
  const Buffer<float> In = B.randomFloats(Fields * Threads);
  const Buffer<float> Out = B.output<float>(Fields * Threads);
  B.flagged(copyRecord<Fields>, [=] {
    copyRecord<<<Threads / 256, 256>>>(In.as<Element>(), Out.as<Element>());
  });
  B.fixed(copyArrays<Fields>, [=] {
    copyArrays<Fields><<<Threads / 256, 256>>>(In, Out, Threads);
  });
  B.expect(Out, [=](int I) { return In.at(I); });
}

const Registration Reads(makeSweep(__FILE__, "cuda-strided-access",
                                   "field-read", "one field read",
                                   "an array for the field", "record bytes",
                                   {{"8", field<2, 1>},
                                    {"12", field<3, 1>},
                                    {"16", field<4, 1>},
                                    {"24", field<6, 1>},
                                    {"32", field<8, 1>},
                                    {"64", field<16, 1>},
                                    {"128", field<32, 1>}}));

const Registration Writes(makeSweep(__FILE__, "cuda-strided-access",
                                    "field-write", "one field written",
                                    "an array for the field", "record bytes",
                                    {{"8", field<1, 2>},
                                     {"12", field<1, 3>},
                                     {"16", field<1, 4>},
                                     {"24", field<1, 6>},
                                     {"32", field<1, 8>},
                                     {"64", field<1, 16>},
                                     {"128", field<1, 32>}}));

const Registration Copies(makeSweep(__FILE__, "cuda-strided-access",
                                    "record-copy", "whole record copied",
                                    "an array for each field", "record bytes",
                                    {{"8", whole<2>},
                                     {"12", whole<3>},
                                     {"16", whole<4>},
                                     {"24", whole<6>},
                                     {"32", whole<8>},
                                     {"64", whole<16>},
                                     {"128", whole<32>}}));

} // namespace
