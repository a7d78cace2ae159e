#include "flags/Job.h"
#include "flags/AllowedFlags.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

bool isFolderFlag(StringRef Flag) {
  return Flag.starts_with("-I") || Flag.starts_with("-i") ||
         Flag.starts_with("--no-system-header-prefix");
}

bool isGencodeFlag(StringRef Flag) { return Flag.starts_with("-gencode"); }

/// Flags that are at fault are reported when they are translated.
static bool namesArchitecture(const Compiler &C, StringRef Directory) {
  const std::optional<NvccFlags> Given = expectedToOptional(C.parse(Directory));
  return Given && !Given->Architectures.empty();
}

Job jobAt(StringRef Path, StringRef Directory) {
  Job Unit;
  Unit.File = canonicalPath(Path, Directory);
  if (std::string Link = linkPath(Path, Directory); Link != Unit.File)
    Unit.Link = std::move(Link);
  return Unit;
}

void Job::translate() {
  // Found before flags are added, which must not name another.
  Compiler C = findCompiler(Own.CommandLine, Added);
  // A guessed macro comes first and a guessed folder last, so neither wins.
  // Architectures add up, so guessed ones give way.
  const bool Named =
      any_of(Guessed.Flags, isGencodeFlag) && namesArchitecture(C, directory());
  copy_if(Guessed.Flags, std::inserter(C.Flags, C.Flags.begin()),
          [&](StringRef Flag) {
            return !isFolderFlag(Flag) && !(Named && isGencodeFlag(Flag));
          });
  for (const StringRef Flag : make_filter_range(Guessed.Flags, isFolderFlag))
    C.Flags.push_back(Flag.starts_with("-I") || Flag.starts_with("-isystem")
                          ? join(split(Flag, ','), "\\,")
                          : Flag.str());
  if (Error Failure = warplint::translate(C, directory()).moveInto(Command)) {
    Problem = toString(std::move(Failure));
    return;
  }

  Arguments &Flags = Command.Flags;
  erase_if(Flags,
           [&](StringRef Flag) { return is_contained(Extra.Removed, Flag); });
  const Arguments Before = sortClangFlags(Extra.Before).Allowed;
  Flags.insert(Flags.begin(), Before.begin(), Before.end());
  append_range(Flags, sortClangFlags(Extra.After).Allowed);
}

} // namespace warplint
