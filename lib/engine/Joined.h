// Makes one finding of the warnings that one edit ends.

#ifndef WARPLINT_ENGINE_JOINED_H
#define WARPLINT_ENGINE_JOINED_H

#include "engine/Warning.h"

namespace warplint {

/// Keeps their order, by the first of each.
std::vector<Warning> joinByEdit(std::vector<Warning> All);

} // namespace warplint

#endif
