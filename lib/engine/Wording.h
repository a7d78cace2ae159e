// Phrases that several checks use.

#ifndef WARPLINT_ENGINE_WORDING_H
#define WARPLINT_ENGINE_WORDING_H

#include "ast/WrittenCode.h"
#include "engine/Warning.h"
#include "support/Text.h"
#include "warp/Strides.h"
#include "llvm/Support/FormatVariadic.h"

namespace warplint {

using llvm::formatv;

/// "a 4" or "an 8", as the number is spoken.
std::string withArticle(int64_t N);

/// Where \p Variable is declared, in a file and not in a macro.
clang::SourceLocation declaredAt(const clang::VarDecl &Variable);

/// A warning about the buffer that \p A accesses. It stands at the access, or
/// at the call in the kernel that leads there.
Warning aboutBuffer(const Access &A);

/// How to speak of the buffer that \p W is about.
std::string bufferName(const Warning &W);

/// "a warp's load touches 32 memory sectors where 4 would do"
std::string sectorCost(const StridedAccess &S);

/// Adds the distance between lanes, and what was assumed to arrive at it.
void noteStride(Warning &W, const StridedAccess &S);

/// Whether \p Axis may take the place of x in the block.
bool canExchange(const StridedAccess &S, unsigned Axis);
/// Offers to let the lanes of a warp lie along \p Axis.
void adviseExchange(Warning &W, const StridedAccess &S, unsigned Axis,
                    WrittenCode &Code);

/// Whether exchanging x and y would change which threads make up a warp.
bool canExchangeXAndY(const StridedAccess &S, const KernelModel &Model);

/// Offers \p Text, which changes the layout of the buffer of \p S, unless the
/// user has ruled that out. With \p IsOwn, no code outside the project can
/// depend on it.
void adviseLayout(Warning &W, const StridedAccess &S, const KernelModel &Model,
                  std::string Text, Remedy::Kind Is, bool IsOwn = false);

/// Offers the other layout, if \p S goes through a Kokkos view of several
/// indices. That is a change of type alone, and the threads are not the user's.
bool adviseViewLayout(Warning &W, const StridedAccess &S,
                      const KernelModel &Model, Remedy::Kind Is);

/// Adds the block shape, if it was assumed.
void noteAssumedBlock(Warning &W, const Configuration &Config);

} // namespace warplint

#endif
