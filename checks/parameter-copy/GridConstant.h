// Declares a parameter `__grid_constant__ const`.

#ifndef WARPLINT_CHECKS_PARAMETER_COPY_GRIDCONSTANT_H
#define WARPLINT_CHECKS_PARAMETER_COPY_GRIDCONSTANT_H

#include "rewrite/Uses.h"

namespace warplint {

SharedRepair markGridConstant(const clang::ParmVarDecl &Parameter,
                              UseClassifier &Uses);

} // namespace warplint

#endif
