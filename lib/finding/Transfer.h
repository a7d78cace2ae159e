// A report as bytes, to pass from a worker and to keep in the cache.

#ifndef WARPLINT_FINDING_TRANSFER_H
#define WARPLINT_FINDING_TRANSFER_H

#include "finding/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace warplint {

/// The format is private to one build. Unlike JSON, it keeps paths and source
/// text that are not UTF-8.
std::string pack(Report Packed);
std::optional<Report> unpack(llvm::StringRef Bytes);

/// Calls \p Move for every place that would be packed.
void relocate(Report &R, llvm::function_ref<void(Location &)> Move);

} // namespace warplint

#endif
