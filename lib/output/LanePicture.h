// A picture of the sectors or banks that a warp's lanes touch.

#ifndef WARPLINT_OUTPUT_LANEPICTURE_H
#define WARPLINT_OUTPUT_LANEPICTURE_H

#include "finding/Report.h"

namespace warplint {

/// An HTML figure, or "" for a finding that predicts no request.
std::string lanePicture(const Finding &F);

} // namespace warplint

#endif
