// A picture of the sectors or banks that a warp's lanes touch.

#ifndef WARPLINT_REPORT_LANEPICTURE_H
#define WARPLINT_REPORT_LANEPICTURE_H

#include "report/Report.h"

namespace warplint {

/// An HTML figure, or "" for a finding that predicts no request.
std::string lanePicture(const Finding &F);

} // namespace warplint

#endif
