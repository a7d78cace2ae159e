// What one unit can tell another: its launches, and what its functions access.

#ifndef WARPLINT_MODEL_SUMMARY_H
#define WARPLINT_MODEL_SUMMARY_H

#include "model/KernelModel.h"
#include "llvm/ADT/StringMap.h"

namespace warplint {

/// A device function's model, cut down to the addresses in global memory that
/// it accesses and the value that it returns.
struct FunctionSummary {
  /// A value. It names others, and loops, by their place in these lists.
  struct Node {
    int64_t Kind = 0, Imm = 0;
    std::array<int64_t, 3> Operands = {None, None, None};
    int64_t InLoop = None;
    /// The bytes of a Load, and whether it is of a pointer.
    int64_t Bytes = 0, IsPointer = 0;
  };

  struct Event {
    enum : int64_t { EnterLoop, LeaveLoop, Access, Argument, Call };

    int64_t Is = EnterLoop;
    /// The loop; the AccessKind; the slot; or the callee's place in Names.
    int64_t Which = 0;
    /// The loop's test; the address; or the argument of the next Call.
    int64_t Operand = None;
    int64_t Guard = None;
    /// The access's width, or whether the loop tests last.
    int64_t Detail = 0;
  };

  static constexpr int64_t None = -1;

  std::vector<Node> Nodes;
  /// In program order.
  std::vector<Event> Events;
  /// The symbols of its callees, and the names of variables that it uses.
  std::vector<std::string> Names;
  int64_t Result = None;
};

/// Nothing if it is too large.
std::optional<FunctionSummary> summarize(const KernelModel &Function);

/// What other units know, by symbol.
struct Summaries {
  llvm::StringMap<std::vector<Launch>> Launches;
  llvm::StringMap<FunctionSummary> Functions;
};

/// The bytes mean something only to this very build, as do the cache's.
std::string encode(const FunctionSummary &Summary);
std::string encode(llvm::ArrayRef<Launch> Launches);
FunctionSummary decodeFunction(llvm::StringRef Bytes);
std::vector<Launch> decodeLaunches(llvm::StringRef Bytes);

} // namespace warplint

#endif
