// The blocks in which to look for a kernel's bugs.

#ifndef WARPLINT_ENGINE_BLOCKSETUPS_H
#define WARPLINT_ENGINE_BLOCKSETUPS_H

#include "dialect/ParseLog.h"
#include "host/HostValues.h"
#include "model/KernelModel.h"
#include "prove/BlockSetup.h"

namespace warplint {

/// A few of its launches, with each shape of block among them. If none shows
/// the shape, one or two guesses, all of which must show a bug.
std::vector<BlockSetup> blockSetups(const KernelModel &Model,
                                    HostValues &Values, const ParseLog &Log);

} // namespace warplint

#endif
