// How a kernel's time was estimated, for a person to read.

#ifndef WARPLINT_ENGINE_WORKING_H
#define WARPLINT_ENGINE_WORKING_H

#include "cost/Estimator.h"
#include "model/Printer.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

void printWorking(Estimator &In, Printer &Print, llvm::raw_ostream &Out);

} // namespace warplint

#endif
