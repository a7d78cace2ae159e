// Lints the kernels in Python strings as units of their own.

#ifndef WARPLINT_DRIVER_PYTHONUNITS_H
#define WARPLINT_DRIVER_PYTHONUNITS_H

#include "driver/RunOptions.h"
#include "finding/Report.h"
#include "frontend/Cache.h"
#include "project/PythonKernels.h"

namespace warplint {

class PythonUnits {
public:
  PythonUnits() = default;
  PythonUnits(const PythonUnits &) = delete;
  ~PythonUnits();

  /// \p Jobs, with each Python file replaced by one unit for each of its
  /// programs. Their text is put in \p Store, or else in a temporary folder.
  llvm::Expected<std::vector<Job>> expand(llvm::ArrayRef<Job> Jobs,
                                          const RunOptions &Given,
                                          const Overlay &Texts, Cache *Store);

  /// From a report for each of those units, one for each of the jobs, at the
  /// Python files' own lines.
  std::vector<Report> fold(std::vector<Report> Reports) &&;

private:
  struct Part {
    /// Its place among the jobs.
    size_t Owner = 0;
    /// For a job that was no Python file, File is set if it has no command.
    std::string File, Origin;
    std::optional<PythonProgram> Program;
  };

  llvm::Expected<std::string> save(llvm::StringRef Text, const Cache *Store);

  std::vector<Part> Parts;
  std::vector<Report> Folded;
  /// The files that Python reads to compile them, and whether that was linted.
  std::map<std::string, bool> Read;
  llvm::SmallString<128> Scratch;
};

} // namespace warplint

#endif
