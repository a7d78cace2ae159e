// Assertions on the model. `tools/dev test` turns them on. They do not follow
// NDEBUG, which also changes LLVM's headers.

#ifndef WARPLINT_MODEL_ASSERT_H
#define WARPLINT_MODEL_ASSERT_H

#include "llvm/Support/ErrorHandling.h"

#ifdef WARPLINT_ASSERTIONS
#define WARPLINT_ASSERT(Condition, Message)                                    \
  ((Condition) ? void()                                                        \
               : llvm::llvm_unreachable_internal(Message, __FILE__, __LINE__))
#else
#define WARPLINT_ASSERT(Condition, Message) void()
#endif

#endif
