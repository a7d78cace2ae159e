// Replaces a file without ever leaving it half written.

#ifndef WARPLINT_VALIDATION_CORE_OUTPUTFILE_H
#define WARPLINT_VALIDATION_CORE_OUTPUTFILE_H

#include <filesystem>
#include <string>

namespace warplint::validate {

class OutputFile {
public:
  /// Throws if \p Path cannot be written, so that no run is made in vain.
  explicit OutputFile(const std::string &Path);

  /// An existing file is untouched until all of \p Text is written.
  void replace(const std::string &Text) const;

private:
  std::filesystem::path Target;
};

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_OUTPUTFILE_H
