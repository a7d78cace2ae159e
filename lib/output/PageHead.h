// The web page's style, and its script that sorts and filters.

#ifndef WARPLINT_OUTPUT_PAGEHEAD_H
#define WARPLINT_OUTPUT_PAGEHEAD_H

#include <string>

namespace warplint {

/// Its policy lets no script run but its own.
std::string pageHead();

} // namespace warplint

#endif
