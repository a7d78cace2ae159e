// Whether one launch can show what an edit does. Each error is the reason why
// not, as the user reads it.

#ifndef WARPLINT_TRIAL_ADMISSION_H
#define WARPLINT_TRIAL_ADMISSION_H

#include "finding/Outline.h"
#include "finding/Sources.h"
#include "trial/Cubin.h"

namespace warplint {

/// The cubin of the module that \p Asked is a launch from.
llvm::Expected<Cubin> liveCubin(const wire::TrialRequest &Asked);

/// \p Built as a variant of the kernel \p Name of \p Live, but for its Number
/// and Size. \p Control is the unedited build, which may be \p Built itself.
llvm::Expected<wire::Variant> variantOf(const Cubin &Built,
                                        const Cubin &Control, const Cubin &Live,
                                        const std::string &Name);

/// Fails if a snapshot cannot undo what \p Kernel does.
llvm::Error checkCalls(const Cubin::Kernel &Kernel);

/// A unit, before and after an edit.
struct EditedUnit {
  const Outline *Before = nullptr;
  Outline After;
};

/// The launch that the edited program makes in place of \p Launch. Fails if the
/// edit changes the kernel's parameters, or other host code than those sizes.
llvm::Expected<wire::Shape> launchAfterEdit(llvm::ArrayRef<EditedUnit> Units,
                                            const Signature &Kernel,
                                            const wire::Row &Launch,
                                            const Sources &Files);

} // namespace warplint

#endif
