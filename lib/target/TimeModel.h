// The numbers of the model of time that are not fitted, each with its source.
// "Chosen" means that someone judged it, and no measurement pins it down.
// Fitted.def has the fitted ones, Assumed.h the guessed sizes, Rates.def a
// GPU's rates, and Arithmetic.h the instructions of the maths library.

#ifndef WARPLINT_TARGET_TIMEMODEL_H
#define WARPLINT_TARGET_TIMEMODEL_H

#include <cstdint>

namespace warplint {

// The hardware.

/// Of a multiprocessor. From the CUDA C++ Programming Guide.
constexpr double WarpSchedulers = 4;
/// The lanes that a texture unit serves at a time. Chosen.
constexpr double TextureLanes = 4;
/// L1 looks up this many lines in a pass. From the sweep slice-read.
constexpr double LinesPerWavefront = 4;
/// What a pass gives to lanes that all read one address. Chosen.
constexpr double BroadcastBytes = 8;
/// The expected depth of the deepest queue, for 32 random lanes at 32 banks.
constexpr double RandomWays = 3.5;
/// The passes of an atomic on shared memory: a load and a store.
constexpr double SharedAtomicWavefronts = 2;
/// For each thread of a block that adds a float to one shared address. From the
/// case atomic-contention/shared.
constexpr double RetryWavefronts = 1.5;
/// The share of L1's latency that a warp waits for a shuffle. Chosen, as two
/// are often in flight.
constexpr double ShuffleWait = 0.5;
/// A cache serves all reuse up to the first share of its usable size, and none
/// from the second. Chosen.
constexpr double AllReuseShare = 0.6, NoReuseShare = 1.4;
/// Stores fill their sectors unless those take this many times their bytes.
/// Chosen, to allow for the edges of rows.
constexpr double PartlyWrittenRatio = 1.1;

// The machine code. Chosen, as what the operations take when written out.

/// A loop's test, step and branch.
constexpr double LoopIssue = 3;
/// An integer division: by a constant; with a reciprocal from before its loop;
/// by a multiplication and a shift; and the remainder of a quotient that is
/// known.
constexpr double ConstantDivisionIssue = 4, ReciprocalDivisionIssue = 12,
                 MagicDivisionIssue = 4, RemainderIssue = 2;
/// To compare an index with one element, and select it.
constexpr double SelectIssue = 2;
/// A step of a reduction: a shuffle and an addition. Joining the warps of a
/// block adds the second for each step.
constexpr double ReductionStepIssue = 2, BlockReductionIssue = 0.5;

// ptxas. Chosen; `--compile` replaces the registers by its report.

/// A thread's registers beside its arrays: a base, and so many for the square
/// root of the kernel's operations.
constexpr double BaseRegisters = 28, RegistersPerRootOfWork = 0.5;
/// The most trips of an unrolled loop whose loads it puts in flight.
constexpr double MaxOverlap = 16;
/// The reads of a tile are joined only if more than this share of warps make
/// them.
constexpr double JoinedReadShare = 0.5;

} // namespace warplint

#endif
