// Launches a warp, or a part of one, for each of a kernel's threads, with that
// thread's number.

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPNUMBERS_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPNUMBERS_H

#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Returns how many lanes then do what a thread did: those \p Wanted, or a
/// whole warp if the block has to change.
unsigned numberByWarp(const KernelModel &Model, unsigned Wanted,
                      UseClassifier &Uses, Editor &Edits);

} // namespace warplint

#endif
