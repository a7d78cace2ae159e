// What it costs that a header was not found, and what would find it.

#ifndef WARPLINT_ENGINE_MISSINGHEADERS_H
#define WARPLINT_ENGINE_MISSINGHEADERS_H

#include "engine/Coverage.h"
#include "interpret/TranslationUnit.h"

namespace warplint {

constexpr llvm::StringLiteral CppLibraryAdvice =
    "install g++, which Fedora and RHEL call gcc-c++; or libc++, if the "
    "command "
    "has -stdlib=libc++";

/// Whether the kernels of \p Source are sure to be what they would be with the
/// missing headers. \p Covered is its finished survey.
bool needsNoMissingHeader(const TranslationUnit &Source, const ParseLog &Log,
                          const Coverage &Covered,
                          const clang::SourceManager &Sources);

/// One for each header, or one for all that the same thing would mend.
std::vector<Coverage::Gap> gapsForMissingHeaders(const ParseLog &Log);

} // namespace warplint

#endif
