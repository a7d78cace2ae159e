// Checks what the queries take for granted about a model.

#ifndef WARPLINT_MODEL_VERIFIER_H
#define WARPLINT_MODEL_VERIFIER_H

#include "model/KernelModel.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

/// Says to \p Out what is wrong with a finished model, if anything.
bool isWellFormed(const KernelModel &Model, llvm::raw_ostream &Out);

} // namespace warplint

#endif
