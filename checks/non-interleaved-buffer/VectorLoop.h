// The edit that walks rows of any length and alignment in vectors.
//
//   int next = 0;
//   if (next < n && (size_t)&x[row * n + next] % 16 == 0)
//     for (; next + 4 <= n; next += 4) {
//       const Pack x_pack = *(const Pack *)&x[row * n + next];
//       for (int part = 0; part < 4; ++part)
//         sum += x_pack.at[part];
//     }
//   for (int j = next; j < n; ++j)   The tail, and all of a misaligned row
//     sum += x[row * n + j];

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_VECTORLOOP_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_VECTORLOOP_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// One edit serves all the slices that \p Walk takes an element of on each
/// trip.
SharedRepair walkInVectors(const Loop &Walk, const KernelModel &Model,
                           UseClassifier &Uses);

} // namespace warplint

#endif
