// Verifies a kernel whose only output is warplint::keep.

#ifndef WARPLINT_VALIDATION_GPU_EXPECTKEPT_CUH
#define WARPLINT_VALIDATION_GPU_EXPECTKEPT_CUH

#include "gpu/Bench.cuh"
#include "gpu/Check.cuh"

#include <warplint/keep.cuh>

namespace warplint::validate {

/// Expects some thread to keep a value whose last word is exactly that
/// of \p Value. With that as its key, keep() does store, which shows that the
/// value was computed. Static, as the key belongs to the including file.
template <class T> static void expectKept(Bench &B, Side Which, T Value) {
  unsigned Word = 0;
  constexpr size_t Last = (sizeof(T) - 1) / sizeof(Word) * sizeof(Word);
  memcpy(&Word, reinterpret_cast<const char *>(&Value) + Last,
         sizeof(T) - Last);
  auto Write = [](const unsigned &Symbol, unsigned To) {
    check(cudaMemcpyToSymbol(Symbol, &To, sizeof(To)), "setting up keep()");
  };
  auto Before = [=] {
    Write(detail::Key, Word);
    Write(detail::Sink, ~Word);
  };
  auto After = [=]() -> std::string {
    unsigned Stored = 0;
    check(cudaMemcpyFromSymbol(&Stored, detail::Sink, sizeof(Stored)),
          "reading keep()'s sink");
    // Timed launches must not store.
    Write(detail::Key, PoisonWord);
    return Stored == Word ? "" : "did not keep the value that the CPU has";
  };
  B.kernel(Which).Expectations.push_back({Before, After});
}

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_GPU_EXPECTKEPT_CUH
