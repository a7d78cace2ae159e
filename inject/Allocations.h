// The memory that the program has allocated or mapped.

#ifndef WARPLINT_INJECT_ALLOCATIONS_H
#define WARPLINT_INJECT_ALLOCATIONS_H

#include "inject/Cuda.h"
#include <map>
#include <mutex>

namespace warplint::inject {

struct Region {
  Address Begin = 0, End = 0;
  /// Null if a snapshot can hold it; otherwise such as "managed memory".
  const char *Unsafe = nullptr;
};

/// Null for memory of the current GPU that no one else can change.
const char *whyUnsafe(Address At);

/// \p Known and, between them, the process's own memory. Some GPUs can write
/// that too.
std::vector<Region> withHostMemory(std::vector<Region> Known);

class Allocations {
public:
  enum class Kind : uint8_t {
    /// Its end is padded, and a stray store there should be seen.
    Allocated,
    Exact,
    /// By cuMemMap. It may not be accessible yet.
    Mapped,
    /// It exists only while its graph runs.
    OfGraph
  };

  void add(Address Begin, size_t Bytes, Kind Is);
  /// Those that overlap the range.
  void remove(Address Begin, size_t Bytes = 1);
  void clear();

  /// Sorted, with mapped neighbours joined, as one tensor may span them.
  std::vector<Region> list() const;

private:
  struct Entry {
    Address End = 0;
    Kind Is = Kind::Exact;
  };

  mutable std::mutex Lock;
  std::map<Address, Entry> ByStart;
};

} // namespace warplint::inject

#endif
