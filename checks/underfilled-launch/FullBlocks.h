// The edit that gives the threads of thin blocks to fewer, fuller ones.

#ifndef WARPLINT_CHECKS_UNDERFILLED_LAUNCH_FULLBLOCKS_H
#define WARPLINT_CHECKS_UNDERFILLED_LAUNCH_FULLBLOCKS_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

SharedRepair fillBlocks(const Launch &Thin, const KernelModel &Model,
                        UseClassifier &Uses);

} // namespace warplint

#endif
