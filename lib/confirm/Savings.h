// What a fix should save in the whole program.

#ifndef WARPLINT_CONFIRM_SAVINGS_H
#define WARPLINT_CONFIRM_SAVINGS_H

#include "confirm/Profile.h"
#include "finding/Report.h"

namespace warplint {

/// Adds the time of its kernels, and its predicted gain, to a judged finding.
void addSaving(Finding &F, const Profile &P);

} // namespace warplint

#endif
