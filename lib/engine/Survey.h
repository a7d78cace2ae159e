// Shows the checks everything in a unit that has a model.

#ifndef WARPLINT_ENGINE_SURVEY_H
#define WARPLINT_ENGINE_SURVEY_H

#include "engine/Session.h"

namespace warplint {

struct Survey {
  llvm::ArrayRef<KernelCheck *> Checks;
  const ParseLog &Log;
  /// Each may be null.
  Observer *Watcher;
  EditorContext *Editing;
  const Gpu &On;
  const Record &Launches;

  Coverage run(clang::ASTContext &Context, bool SystemHeaders) const;
};

} // namespace warplint

#endif
