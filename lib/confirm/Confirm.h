// The part of `warplint confirm` that follows linting.

#ifndef WARPLINT_CONFIRM_CONFIRM_H
#define WARPLINT_CONFIRM_CONFIRM_H

#include "confirm/Ncu.h"
#include "confirm/Profile.h"
#include "finding/Sources.h"

namespace warplint {

/// The profile, or else the command to take one of.
struct ConfirmOptions {
  std::string Profile;
  Arguments Program;
};

/// The kernels that have findings, in the program that \p Given names.
ProfileRequest profileRequest(const Report &R, const ConfirmOptions &Given);

/// Reads it, or takes one of the kernels that have findings in \p R.
llvm::Expected<Profile> getProfile(const Report &R,
                                   const ConfirmOptions &Given);

/// Judges \p R by \p Counted. \p Unshown are the findings that were left out.
/// Adds the count of each verdict to \p Remarks.
llvm::Error confirm(Report &R, llvm::ArrayRef<Finding> Unshown, Profile Counted,
                    Sources &Files, Arguments &Remarks);

} // namespace warplint

#endif
