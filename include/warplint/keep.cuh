// warplint::keep(value) stops the compiler from deleting the work behind a
// value, as DoNotOptimize does on a CPU.

#ifndef WARPLINT_KEEP_CUH
#define WARPLINT_KEEP_CUH

#include <cstring>
#include <type_traits>

namespace warplint {
namespace detail {

// The host may change Key, so no compiler can tell that a value differs from
// it. Each file has its own pair, which links with and without -rdc.
static __constant__ unsigned Key = 0x7fb1c5e3;
static __device__ unsigned Sink;

// Written in PTX so that the optimiser neither takes the store for one to the
// caller's data, nor draws conclusions from a word of undefined padding.
static __device__ __forceinline__ void keepWord(unsigned Word) {
  asm volatile("{\n"
               ".reg .pred hit;\n"
               "setp.eq.u32 hit, %0, %1;\n"
               "@hit st.volatile.global.u32 [%2], %0;\n"
               "}" ::"r"(Word),
               "r"(Key), "l"(__cvta_generic_to_global(&Sink)));
}

} // namespace detail

/// Makes the calling thread compute \p Value, for a comparison and a store that
/// almost never runs for each four bytes. It is no barrier: the work can still
/// be moved or simplified, and keeping a pointer does not keep its target.
template <class T> static __device__ __forceinline__ void keep(const T &Value) {
  static_assert(std::is_trivially_copyable<T>::value,
                "warplint::keep needs a trivially copyable value; keep the "
                "members one by one");
  constexpr int Count = (sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned);
  unsigned Words[Count] = {};
  const volatile void *Bytes = __builtin_addressof(Value);
  memcpy(Words, const_cast<const void *>(Bytes), sizeof(T));
  // Word by word: a checksum would let equal members cancel out.
#pragma unroll
  for (int I = 0; I < Count; ++I)
    detail::keepWord(Words[I]);
}

} // namespace warplint

#endif // WARPLINT_KEEP_CUH
