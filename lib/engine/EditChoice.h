// Makes the edits of the advice that a kernel's plan has chosen.

#ifndef WARPLINT_ENGINE_EDITCHOICE_H
#define WARPLINT_ENGINE_EDITCHOICE_H

#include "engine/Payoffs.h"

namespace warplint {

class KernelCheck;

/// Gives each member of \p Made its Repair, and those that would suit it too.
void addEdits(const Choice &Made, KernelCheck &Check);

} // namespace warplint

#endif
