// Gives a function's launches the stream that they lack.

#ifndef WARPLINT_CHECKS_WRONG_STREAM_PASSSTREAM_H
#define WARPLINT_CHECKS_WRONG_STREAM_PASSSTREAM_H

#include "ast/WrittenCode.h"
#include "checks/wrong-stream/DefaultStream.h"
#include "rewrite/Repair.h"

namespace warplint {

SharedRepair passStream(const StrayWork &Found,
                        const clang::FunctionDecl &Function, WrittenCode &Code);

} // namespace warplint

#endif
