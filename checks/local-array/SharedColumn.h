// The edit that gives each thread a column of shared memory for its array.
//
//   float a[N];  a[i]    becomes    __shared__ float a[N][256];
//   a[i][threadIdx.x]

#ifndef WARPLINT_CHECKS_LOCAL_ARRAY_SHAREDCOLUMN_H
#define WARPLINT_CHECKS_LOCAL_ARRAY_SHAREDCOLUMN_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

SharedRepair makeSharedColumn(const Object &Array, const KernelModel &Model,
                              UseClassifier &Uses);

} // namespace warplint

#endif
