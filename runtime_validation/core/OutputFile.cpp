#include "core/OutputFile.h"
#include "core/Error.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <unistd.h>

namespace fs = std::filesystem;

namespace warplint::validate {

OutputFile::OutputFile(const std::string &Path) {
  auto Refuse = [&](const std::string &Why) {
    return Error(ExitStatus::Usage, "cannot write '" + Path + "': " + Why);
  };
  std::error_code Failure;
  Target = fs::weakly_canonical(fs::absolute(Path), Failure);
  if (Failure)
    throw Refuse(Failure.message());
  if (fs::exists(Target) && !fs::is_regular_file(Target))
    throw Refuse("it is not a regular file");
  // The final slash makes a parent that is no folder an error.
  if (access((Target.parent_path() / "").c_str(), W_OK) != 0)
    throw Refuse(std::strerror(errno));
}

void OutputFile::replace(const std::string &Text) const {
  const fs::path Draft = Target.string() + "." + std::to_string(getpid());
  std::ofstream Out(Draft);
  Out << Text;
  Out.close();
  if (Out && std::rename(Draft.c_str(), Target.c_str()) == 0)
    return;
  const std::string Why = std::strerror(errno);
  std::remove(Draft.c_str());
  throw Error(ExitStatus::RunFailed,
              "cannot write '" + Target.string() + "': " + Why);
}

} // namespace warplint::validate
