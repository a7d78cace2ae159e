// Makes a unit's Outline.

#ifndef WARPLINT_ENGINE_OUTLINING_H
#define WARPLINT_ENGINE_OUTLINING_H

#include "engine/Locator.h"
#include "finding/Outline.h"
#include "model/KernelModel.h"

namespace warplint {

/// Call it while the model has the source's own launches.
void outlineKernel(const KernelModel &Model, Locator &Places, Outline &Into);

void outlineHost(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                 Locator &Places, Outline &Into);

} // namespace warplint

#endif
