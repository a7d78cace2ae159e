// What each piece of advice does to the work of a kernel.

#ifndef WARPLINT_COST_REMEDY_H
#define WARPLINT_COST_REMEDY_H

#include "cost/Workload.h"

namespace warplint {

struct Remedy {
  enum class Kind : uint8_t {
    // For accesses to global memory.
    Interleave,
    Pack,       ///< A field or a column becomes an array of its own.
    Vector,     ///< Accesses of Number bytes.
    WarpPerRow, ///< The lanes of a warp share the trips of Loops.
    Tile,       ///< The block moves them through shared memory.
    Exchange,   ///< x trades places with axis Number; if 0, `/` does with `%`.
    WideBlock,  ///< From a width of Number.
    Hoist,      ///< Loads leave Loops.
    Register,   ///< A sum stays in a register during Loops.
    // For accesses to shared and constant memory.
    Banks, ///< The conflict becomes one of Number ways.
    Global,
    // For arrays in local memory.
    Unroll,
    Inline,
    Selects,
    Shared,
    Static,
    GridConstant,
    // For expressions in `double`.
    Float,
    // For what the threads do, and how many there are.
    FullBlock, ///< A block takes on the work of several thin ones.
    Spread,    ///< More blocks share the trips of Loops; if Number, one each.
    Coarsen,   ///< A thread takes Number neighbouring elements.
    Reduce,    ///< A warp adds up before its atomic, which leaves Loops.
    BlockReduce,
    FewerBlocks, ///< As many as fill the GPU, each with one atomic.
    Privatize,   ///< Each block counts in a shared copy of the table.
    Multiply,    ///< In place of the Quotients.
    Registers,   ///< Enough that nothing spills.
    // For host code.
    Reuse,
    Batch,
  };

  Kind Is = Kind::Interleave;
  llvm::SmallVector<const Access *, 1> Accesses = {};
  llvm::SmallVector<const Loop *, 1> Loops = {};
  int64_t Number = 0;
  llvm::SmallVector<const Object *, 1> Arrays = {};
  llvm::SmallVector<const clang::Stmt *, 1> Expressions = {};
  llvm::SmallVector<const Value *, 1> Quotients = {};

  /// Whether it gives the threads other work. A kernel can take one such.
  bool regroups() const;
  /// Takes on what \p Other, of the same kind, changes.
  void absorb(const Remedy &Other);
};

/// As the JSON report has it.
llvm::StringRef nameOf(Remedy::Kind Is);

/// Changes the block and its mapping, if \p Change does. The work must then be
/// counted again.
void reshape(Configuration &Config, const Remedy &Change);

void apply(Workload &Counts, const Remedy &Change, const Gpu &On);

} // namespace warplint

#endif
