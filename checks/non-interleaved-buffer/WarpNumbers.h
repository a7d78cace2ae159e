// Launches a warp for each of a kernel's threads, with that thread's number.

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPNUMBERS_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPNUMBERS_H

#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "rewrite/Uses.h"

namespace warplint {

/// All its lanes then do what the thread did.
void numberByWarp(const KernelModel &Model, UseClassifier &Uses, Editor &Edits);

} // namespace warplint

#endif
