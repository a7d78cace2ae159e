#include "driver/Loading.h"
#include "driver/Settings.h"
#include "flags/AllowedFlags.h"
#include <set>

using namespace llvm;

namespace warplint {

Expected<Project> loadProject(const RunOptions &Given) {
  // Each command reports a cache or settings that cannot be used.
  std::optional<Cache> Store =
      Given.NoCache ? std::nullopt : expectedToOptional(Cache::open());
  Settings All(Given);
  std::set<std::string> Dropped;
  Request Asked = Given.Inputs;
  Asked.ExtraFor = [&](StringRef File) {
    Expected<const Settings::Chosen &> Own = All.forFile(File);
    if (errorToBool(Own.takeError()))
      return ExtraArguments();
    ExtraArguments Extra = Own->extraArguments();
    for (const Arguments *List : {&Extra.Before, &Extra.After})
      for (std::string &Flag : sortClangFlags(*List).Dropped)
        Dropped.insert(std::move(Flag));
    return Extra;
  };
  Expected<Project> Loaded =
      loadProject(Asked, {Store ? &*Store : nullptr, Given.Limits});
  if (Loaded)
    for (const std::string &Flag : Dropped)
      Loaded->Remarks.push_back("ignored '" + Flag +
                                "' in .clang-tidy, as only options that bear "
                                "on the parse are allowed");
  return Loaded;
}

} // namespace warplint
