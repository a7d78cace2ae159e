// How often loops run, and which of them nvcc unrolls fully.

#ifndef WARPLINT_NVCC_UNROLLING_H
#define WARPLINT_NVCC_UNROLLING_H

#include "model/KernelModel.h"

namespace warplint {

/// Fills in the trip counts and unrolling of every loop, and the model's
/// Variations, which depend on each other.
void analyseLoops(KernelModel &Model);

/// Whether unsigned arithmetic may take the counter past its bound and round
/// again, as in `i += blockDim.x`. nvcc then cannot count the trips at run
/// time, and makes no copies of the body. A signed counter may not overflow.
bool mayWrap(const Loop &L, const clang::ASTContext &Context);

/// How many copies of the body of \p L a full unrolling makes.
int64_t unrolledTrips(const Loop &L);

/// How many copies of the code at \p P unrolling makes.
int64_t unrolledCopies(const Point &P);

} // namespace warplint

#endif
