// The starts of a unit that can be precompiled without changing what it means.
//
//   // a.cu                 // own.cuh
//   #include "own.cuh"      #pragma once
//   #include <vector>       #if USE_TORCH
//   __global__ ...          #include <ATen/ATen.h>
//                           #endif
//                           struct Own {};
//
// The parser first gets the CUDA prelude, then ATen.h, the rest of own.cuh, and
// <vector>. So a.cu has four prefixes: the prelude alone; with ATen.h; with
// own.cuh; and with own.cuh and <vector>. Any unit that starts with the same
// files shares one.
//
// A unit that loads a prefix still reads its own text from the top, and the
// headers' guards skip them. The one thing that changes place is the directives
// around them, such as `#if USE_TORCH`, which now run after the headers. So a
// prefix holds only if no code comes before one of its headers, and no header
// uses a macro that such a directive has set, or sets one that it has used.

#ifndef WARPLINT_FRONTEND_PREFIXES_H
#define WARPLINT_FRONTEND_PREFIXES_H

#include "flags/Job.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

struct Prefix {
  /// Stands for the flags, and for each file that is read, in order.
  std::string Id;
  /// The `#include` lines that make it, under the unit's flags.
  std::string Source;
  /// How much of the parse it saves.
  uint64_t Tokens = 0;
};

/// Runs \p PP, which has not started, to the end of \p Unit. The shortest comes
/// first.
std::vector<Prefix> preprocessForPrefixes(clang::Preprocessor &PP,
                                          const Job &Unit);

} // namespace warplint

#endif
