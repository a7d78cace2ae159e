#include "flags/Environment.h"
#include "support/Paths.h"
#include "support/Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

using namespace llvm;

namespace warplint {

std::string Environment::find(StringRef Path) const {
  for (const std::string &Folder : Packages)
    if (std::string Found = absolutePath(Path, Folder); sys::fs::exists(Found))
      return Found;
  return "";
}

const Environment &environmentFor(StringRef Root) {
  static std::mutex Lock;
  static StringMap<Environment> Known;
  const std::lock_guard Held(Lock);
  const auto [It, New] = Known.try_emplace(Root);
  if (!New)
    return It->second;
  const std::string Answer =
      expectedToOptional(
          outputOfScript("find_packages.py",
                         {absolutePath(".venv", Root), dataPath("../..")}))
          .value_or("");
  const auto [Headers, Packages] = StringRef(Answer).split('\0');
  It->second.PythonHeaders = Headers;
  for (const StringRef Folder : split(Packages, '\0'))
    if (!Folder.empty())
      It->second.Packages.push_back(Folder.str());
  return It->second;
}

} // namespace warplint
