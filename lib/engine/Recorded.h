// Gives a model the launches that a record has for its kernel.

#ifndef WARPLINT_ENGINE_RECORDED_H
#define WARPLINT_ENGINE_RECORDED_H

#include "finding/Usage.h"
#include "interpret/Parameters.h"
#include "record/Record.h"

namespace warplint {

/// The record's launches replace those of the source, but for any that did
/// not run or was written since. An instantiation that never ran takes
/// another's sizes; if its arguments are only \p Guessed, it takes the times
/// too.
RecordMatch applyRecord(KernelModel &Model, const Record &From, const Gpu &On,
                        bool Guessed);

/// What the model's own launches fix.
std::vector<LaunchFacts> writtenLaunches(const KernelModel &Model,
                                         const Parameters &Own);

/// See RecordedUse::Bound.
std::string boundOfHeaviest(const KernelModel &Model, const Gpu &On);

} // namespace warplint

#endif
