// CPU references that several cases and sweeps share. Where a thread's inputs
// are a column, row R of thread T is at R * Threads + T.

#ifndef WARPLINT_VALIDATION_CASES_REFERENCE_CUH
#define WARPLINT_VALIDATION_CASES_REFERENCE_CUH

#include "gpu/Bench.cuh"

namespace warplint::validate {

/// Counts how often each key occurs, and sums the squares of the counts.
inline int sumOfSquaredCounts(Buffer<int> Keys, int Thread, int Rows,
                              int Threads) {
  std::vector<int> Counts(Keys.storage().Bound);
  for (int Row = 0; Row < Rows; ++Row)
    ++Counts[Keys.at(Row * Threads + Thread)];
  int Sum = 0;
  for (const int Count : Counts)
    Sum += Count * Count;
  return Sum;
}

/// Runs \p Filters decaying sums over the column, the Fth with a decay of
/// F / Filters, and adds up their last values.
inline double filterBank(Buffer<float> In, int Thread, int Rows, int Threads,
                         int Filters) {
  std::vector<double> State(Filters);
  for (int Row = 0; Row < Rows; ++Row) {
    const double X = In.at(Row * Threads + Thread);
    for (int F = 0; F < Filters; ++F)
      State[F] = State[F] * F / Filters + X;
  }
  double Sum = 0;
  for (const double Value : State)
    Sum += Value;
  return Sum;
}

/// The sum of the distances from the column's mean.
inline double spread(Buffer<float> In, int Thread, int Rows, int Threads) {
  double Mean = 0;
  for (int Row = 0; Row < Rows; ++Row)
    Mean += In.at(Row * Threads + Thread) / Rows;
  double Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    Sum += std::fabs(In.at(Row * Threads + Thread) - Mean);
  return Sum;
}

/// The sum of \p Count elements that lie \p Stride apart.
inline double sum(Buffer<float> In, int First, int Count, int Stride) {
  double Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += In.at(First + I * Stride);
  return Sum;
}

/// Element \p Index, at \p Position in its slice, after each element of the
/// slice in turn was averaged with the one before.
inline double smoothed(Buffer<float> Data, int Index, int Position,
                       int Stride) {
  double Value = Data.at(Index - Position * Stride);
  while (Position-- > 0)
    Value = (Value + Data.at(Index - Position * Stride)) / 2;
  return Value;
}

/// Applies Value = Value * X + 1 \p Steps times, with a kernel's rounding.
inline float geometricSeries(float X, int Steps) {
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = std::fma(Value, X, 1.0f);
  return Value;
}

/// Other work, which hides a mild pattern: 256 multiply-adds.
inline __host__ __device__ float settle(float X) {
  for (int Step = 0; Step < 256; ++Step)
    X = X * 0.99f + 0.01f;
  return X;
}

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CASES_REFERENCE_CUH
