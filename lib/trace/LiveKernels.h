// The kernels that a command has launched, each with its source.

#ifndef WARPLINT_TRACE_LIVEKERNELS_H
#define WARPLINT_TRACE_LIVEKERNELS_H

#include "finding/Outline.h"

namespace warplint {

struct LiveKernel {
  struct Source {
    const Outline *In = nullptr;
    const Signature *Is = nullptr;
  };
  /// A process, and its number for a row.
  using RowKey = std::pair<size_t, uint32_t>;

  wire::NewKernel Seen;
  /// Its comparableName.
  std::string Name;
  /// The units that define it alike.
  std::vector<Source> Sources;
  /// The source has one of this name, with other parameters.
  bool IsOutdated = false;
  std::map<RowKey, wire::Row> Rows;

  /// Those that were not timed count as the others do.
  double nanoseconds(const wire::Row &Of) const;
  double nanoseconds() const;
  uint64_t launches() const;
};

class LiveKernels {
public:
  /// \p Outlines must outlive this.
  explicit LiveKernels(llvm::ArrayRef<Outline> Outlines);

  /// One for all processes that launch it.
  LiveKernel &add(const wire::NewKernel &Seen);
  auto all() const { return llvm::make_second_range(BySymbol); }
  double nanoseconds() const;

  /// A number for the rows of a new process.
  size_t addProcess() { return Processes++; }
  /// The command starts again, so the launches so far no longer count.
  void startRun();

  Record record() const;

private:
  llvm::StringMap<std::vector<LiveKernel::Source>> ByInstance;
  std::map<std::pair<std::string, std::vector<uint32_t>>, LiveKernel> BySymbol;
  size_t Processes = 0;
};

} // namespace warplint

#endif
