// Device arrays whose first contents the CPU can recompute instead of copy.

#ifndef WARPLINT_VALIDATION_GPU_BUFFER_CUH
#define WARPLINT_VALIDATION_GPU_BUFFER_CUH

#include <cstring>

namespace warplint::validate {

/// A NaN as a float, and negative as an int: no case computes it.
constexpr unsigned PoisonWord = 0xffc0dead;

/// A view of four-byte elements, with the recipe for their first contents.
struct Storage {
  enum class Content { Floats, Integers, Poison };

  unsigned *Words;
  size_t Count;
  Content Kind;
  unsigned Seed;
  /// Integers are below this, as floats are below one.
  unsigned Bound;

  __host__ __device__ unsigned initialWord(size_t Index) const {
    if (Kind == Content::Poison)
      return PoisonWord;
    // SplitMix64, which can be evaluated at any position.
    unsigned long long Z = (Index + Seed * (1ull << 40)) * 0x9e3779b97f4a7c15;
    Z = (Z ^ (Z >> 30)) * 0xbf58476d1ce4e5b9;
    Z = (Z ^ (Z >> 27)) * 0x94d049bb133111eb;
    unsigned Word = Z >> 40;
    if (Kind == Content::Integers)
      return Word % Bound;
    const float Fraction = Word * 0x1p-24f;
    memcpy(&Word, &Fraction, sizeof(Word));
    return Word;
  }

  /// Writes the first contents.
  void reset() const;

  size_t countPoison() const;
};

/// Converts to its device pointer. The Bench owns the memory.
template <class T> class Buffer {
  static_assert(sizeof(T) == sizeof(unsigned), "use as() for wider elements");

public:
  explicit Buffer(Storage Memory) : Memory(Memory) {}

  operator T *() const { return as<T>(); }

  template <class U> U *as() const {
    return reinterpret_cast<U *>(Memory.Words);
  }

  /// What element \p Index holds before a kernel runs; for CPU references.
  T at(size_t Index) const {
    const unsigned Word = Memory.initialWord(Index);
    T Value;
    memcpy(&Value, &Word, sizeof(Value));
    return Value;
  }

  const Storage &storage() const { return Memory; }

private:
  Storage Memory;
};

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_GPU_BUFFER_CUH
