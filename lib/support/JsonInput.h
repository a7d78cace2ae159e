// Reads a JSON file that a user names.

#ifndef WARPLINT_SUPPORT_JSONINPUT_H
#define WARPLINT_SUPPORT_JSONINPUT_H

#include "llvm/Support/JSON.h"

namespace warplint {

/// Text that nests deeper than any of warplint's formats gives null.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

} // namespace warplint

#endif
