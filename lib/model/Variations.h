// How far each value differs between threads.

#ifndef WARPLINT_MODEL_VARIATIONS_H
#define WARPLINT_MODEL_VARIATIONS_H

#include "model/KernelModel.h"

namespace warplint {

/// The least fixed point, by value Id, given which loops are now taken to be
/// unrolled. Control dependence needs no rule of its own: a Select has its
/// branch's condition as an operand, and an AfterLoop its loop's.
std::vector<Variation> computeVariations(const KernelModel &Model);

} // namespace warplint

#endif
