#include "flags/HostLibrary.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include <mutex>

using namespace llvm;

namespace warplint {

static Arguments flagsFor(StringRef Program) {
  // Debian's links end at a name such as x86_64-linux-gnu-g++-12.
  const std::string Real = canonicalPath(Program);
  const StringRef Name = sys::path::filename(Real);
  const StringRef Wanted = Name.rsplit('-').second.take_while(llvm::isDigit);
  const StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Real));
  const std::string Machine =
      StringRef(sys::getProcessTriple()).split('-').first.str();
  if (Name.contains("clang"))
    return {};

  std::pair<unsigned, Arguments> Newest;
  for (const std::string &Target : entriesOf(Prefix + "/lib/gcc"))
    for (const std::string &Folder : entriesOf(Target)) {
      const StringRef Triple = sys::path::filename(Target),
                      Version = sys::path::filename(Folder);
      const StringRef Major = Version.take_while(llvm::isDigit);
      unsigned Number = 0;
      if (!Triple.starts_with(Machine) || !Triple.contains("linux") ||
          !to_integer(Major, Number) || (!Wanted.empty() && Major != Wanted) ||
          !sys::fs::exists(Folder + "/crtbegin.o") ||
          !(sys::fs::exists(Prefix + "/include/c++/" + Version + "/cmath") ||
            sys::fs::exists(Folder + "/include/c++/cmath")))
        continue;
      Newest = std::max(Newest, {Number, {"--gcc-install-dir=" + Folder}});
    }
  return Newest.second;
}

Arguments hostLibraryFlags(StringRef Compiler, StringRef Directory) {
  std::string Program = Compiler.empty() ? "gcc" : Compiler.str();
  if (Compiler.contains('/'))
    Program = absolutePath(Compiler, Directory);

  static std::mutex Lock;
  static StringMap<Arguments> Known;
  const std::lock_guard Held(Lock);
  const auto [It, New] = Known.try_emplace(Program);
  if (New)
    if (const ErrorOr<std::string> Found = sys::findProgramByName(
            Compiler.contains('/') && sys::fs::is_directory(Program)
                ? Program + "/gcc"
                : Program);
        Found && sys::fs::exists(*Found))
      It->second = flagsFor(*Found);
  return It->second;
}

} // namespace warplint
