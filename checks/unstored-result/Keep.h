// Passes an unstored result to warplint::keep.

#ifndef WARPLINT_CHECKS_UNSTORED_RESULT_KEEP_H
#define WARPLINT_CHECKS_UNSTORED_RESULT_KEEP_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

SharedRepair keepResult(const Object &Holder, UseClassifier &Uses);

} // namespace warplint

#endif
