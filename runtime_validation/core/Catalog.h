// The cases and sweeps that are linked into the program.

#ifndef WARPLINT_VALIDATION_CORE_CATALOG_H
#define WARPLINT_VALIDATION_CORE_CATALOG_H

#include <string>
#include <vector>

namespace warplint::validate {

class Bench;

/// Allocates the data of one comparison and names its two kernels.
using SetUp = void (*)(Bench &);

/// When the linter reports the flagged kernel. A sweep makes no such claim.
enum class Tier { Default, Pedantic, Silent, Sweep };

const char *spell(Tier Level);

/// One value of a sweep's parameter. A case has one point, with no value.
struct Point {
  std::string Value;
  SetUp Prepare;
};

struct Experiment {
  std::string Name;
  std::string Check;
  Tier Level;
  /// Relative to runtime_validation/.
  std::string Source;
  std::string Pattern;
  std::string Fix;
  /// Whether the kernels were compiled with -G.
  bool DebugBuild;
  std::string Parameter;
  std::vector<Point> Points;

  bool isSweep() const { return Level == Tier::Sweep; }
};

/// A case takes its name from its folder and \p File.
Experiment makeCase(const char *File, bool DebugBuild, const char *Check,
                    Tier Level, const char *Pattern, const char *Fix,
                    SetUp Prepare);

Experiment makeSweep(const char *File, const char *Check, const char *Name,
                     const char *Pattern, const char *Fix,
                     const char *Parameter, std::vector<Point> Points);

/// A static instance adds an experiment to the catalog.
struct Registration {
  explicit Registration(Experiment Entry);
};

const std::vector<Experiment> &catalog();

/// An empty list does not restrict.
struct Filter {
  std::vector<std::string> Checks;
  /// Globs. One that starts with "sweep/" needs no WithSweeps.
  std::vector<std::string> Names;
  bool WithSweeps = false;
};

/// Returns cases before sweeps, each by check, tier and name. Throws if a part
/// of the filter matches nothing, since a typing error must not pass as
/// success.
std::vector<Experiment> select(const std::vector<Experiment> &All,
                               const Filter &Wanted);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_CATALOG_H
