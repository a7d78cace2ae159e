// A name for a finding that outlasts edits around it.

#ifndef WARPLINT_FINDING_FINGERPRINT_H
#define WARPLINT_FINDING_FINGERPRINT_H

#include "finding/Report.h"

namespace warplint {

std::string fingerprint(llvm::ArrayRef<std::string> Parts);

} // namespace warplint

#endif
