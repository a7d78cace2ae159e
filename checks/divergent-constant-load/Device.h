// The edit that turns a __constant__ variable into a __device__ one.

#ifndef WARPLINT_CHECKS_DIVERGENT_CONSTANT_LOAD_DEVICE_H
#define WARPLINT_CHECKS_DIVERGENT_CONSTANT_LOAD_DEVICE_H

#include "ast/WrittenCode.h"
#include "rewrite/Repair.h"

namespace warplint {

SharedRepair makeDevice(const clang::VarDecl &Table, WrittenCode &Code);

} // namespace warplint

#endif
