// Waits for the device before a clock is read.

#ifndef WARPLINT_CHECKS_UNSYNCHRONIZED_TIMING_WAIT_H
#define WARPLINT_CHECKS_UNSYNCHRONIZED_TIMING_WAIT_H

#include "ast/WrittenCode.h"
#include "rewrite/Repair.h"

namespace warplint {

SharedRepair waitBefore(const clang::Stmt &Statement,
                        const clang::FunctionDecl &Function, WrittenCode &Code);

} // namespace warplint

#endif
