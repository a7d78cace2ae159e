// The stream, the modules and the memory that one trial has on the GPU.

#ifndef WARPLINT_INJECT_WORKBENCH_H
#define WARPLINT_INJECT_WORKBENCH_H

#include "inject/Allocations.h"

namespace warplint::inject {

/// Thrown if a trial cannot go on. The program can.
struct Refusal {
  std::string Why;
};

/// Thrown if a kernel has faulted or hangs. CUDA is then dead for the process.
struct Fault {
  std::string Why;
};

/// Throws a Refusal unless \p Status is 0.
void require(int Status, const char *Doing);

/// The two sides of a Span must be aligned alike, up to this.
constexpr Address ChunkBytes = 16;

/// Two ranges of one length, as share/try/pages.cu has it.
struct Span {
  Address First = 0, Second = 0, Bytes = 0;
};
using Spans = std::vector<Span>;

/// Every call waits for its work.
class Workbench {
public:
  explicit Workbench(const std::string &HelperCubin);
  Workbench(const Workbench &) = delete;
  Workbench &operator=(const Workbench &) = delete;
  ~Workbench();

  Handle load(const std::string &Cubin);
  /// Room that is aligned as \p Like is.
  Address reserve(size_t Bytes, Address Like = 0);

  void copy(Address To, Address From, size_t Bytes);
  std::vector<char> read(Address From, size_t Bytes);
  /// From the first side to the second, and back.
  void save(const Spans &List);
  void restore(const Spans &List);
  /// A flag for each span.
  std::vector<char> differing(const Spans &List);
  /// A flag for each of \p Regions: whether the first sides point into it.
  std::vector<char> pointedInto(const Spans &List,
                                const std::vector<Region> &Regions);

  void evictL2();
  void scrambleSharedMemory();

  /// The kernel's time in nanoseconds; it hangs if it takes \p LimitSeconds. A
  /// launch that the driver rejects is a Refusal.
  double run(Handle Function, cu::LaunchConfig Config, void **Parameters,
             double LimitSeconds);

private:
  struct Table {
    Address At = 0;
    size_t Bytes = 0;
  };

  template <typename T> Address upload(Table &Into, const std::vector<T> &List);
  Handle helper(const char *Name) const;
  void call(const char *Name, wire::Shape Size, std::vector<Address> Arguments);
  double elapsed() const;
  void wait(double LimitSeconds = 60) const;
  void release();

  Handle Stream = nullptr, Start = nullptr, Stop = nullptr, Helpers = nullptr;
  std::vector<Handle> Modules;
  std::vector<Table> Slabs;
  size_t Used = 0;
  Table SpanTable, FlagTable, BoundTable;
  Spans Eviction;
  /// What two events measure with nothing between them.
  double EventNanoseconds = 0;
};

} // namespace warplint::inject

#endif
