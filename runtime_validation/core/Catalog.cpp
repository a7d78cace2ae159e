#include "core/Catalog.h"
#include "core/Error.h"

#include <algorithm>
#include <filesystem>
#include <fnmatch.h>
#include <set>
#include <tuple>

namespace warplint::validate {
namespace {

constexpr const char *SweepPrefix = "sweep/";

std::vector<Experiment> &registered() {
  static std::vector<Experiment> Entries;
  return Entries;
}

bool contains(const std::vector<std::string> &List, const std::string &Item) {
  return std::find(List.begin(), List.end(), Item) != List.end();
}

bool matches(const std::string &Glob, const Experiment &Entry) {
  return fnmatch(Glob.c_str(), Entry.Name.c_str(), 0) == 0;
}

bool accepts(const Filter &Wanted, const Experiment &Entry) {
  if (!Wanted.Checks.empty() && !contains(Wanted.Checks, Entry.Check))
    return false;
  const bool Hidden = Entry.isSweep() && !Wanted.WithSweeps;
  if (Wanted.Names.empty())
    return !Hidden;
  return std::any_of(Wanted.Names.begin(), Wanted.Names.end(),
                     [&](const std::string &Glob) {
                       return matches(Glob, Entry) &&
                              (!Hidden || Glob.rfind(SweepPrefix, 0) == 0);
                     });
}

void requireKnownChecks(const std::vector<Experiment> &All,
                        const std::vector<std::string> &Checks) {
  std::set<std::string> Known;
  for (const Experiment &Entry : All)
    Known.insert(Entry.Check);
  for (const std::string &Check : Checks) {
    if (Known.count(Check))
      continue;
    std::string Message = "unknown check '" + Check + "'; the checks are:";
    for (const std::string &Name : Known)
      Message += " " + Name;
    throw Error(ExitStatus::Usage, Message);
  }
}

} // namespace

const char *spell(Tier Level) {
  constexpr const char *Names[] = {"default", "pedantic", "silent", "sweep"};
  return Names[static_cast<int>(Level)];
}

Experiment makeCase(const char *File, bool DebugBuild, const char *Check,
                    Tier Level, const char *Pattern, const char *Fix,
                    SetUp Prepare) {
  const std::filesystem::path Path(File);
  const std::string Name = Path.parent_path().filename() / Path.stem();
  return {Name, Check,      Level, "cases/" + Name + ".cu", Pattern,
          Fix,  DebugBuild, "",    {{"", Prepare}}};
}

Experiment makeSweep(const char *File, const char *Check, const char *Name,
                     const char *Pattern, const char *Fix,
                     const char *Parameter, std::vector<Point> Points) {
  return {std::string(SweepPrefix) + Name,
          Check,
          Tier::Sweep,
          "sweeps" / std::filesystem::path(File).filename(),
          Pattern,
          Fix,
          /*DebugBuild=*/false,
          Parameter,
          std::move(Points)};
}

Registration::Registration(Experiment Entry) {
  registered().push_back(std::move(Entry));
}

const std::vector<Experiment> &catalog() { return registered(); }

std::vector<Experiment> select(const std::vector<Experiment> &All,
                               const Filter &Wanted) {
  requireKnownChecks(All, Wanted.Checks);
  std::vector<Experiment> Chosen;
  for (const Experiment &Entry : All)
    if (accepts(Wanted, Entry))
      Chosen.push_back(Entry);

  for (const std::string &Glob : Wanted.Names)
    if (std::none_of(Chosen.begin(), Chosen.end(),
                     [&](const auto &Entry) { return matches(Glob, Entry); }))
      throw Error(ExitStatus::Usage,
                  "no case matches '" + Glob + "'" +
                      (Wanted.Checks.empty() ? "" : " in the chosen checks") +
                      "; --list --sweeps prints the names");

  auto Key = [](const Experiment &Entry) {
    return std::tuple(Entry.isSweep(), Entry.Check, Entry.Level, Entry.Name);
  };
  std::sort(Chosen.begin(), Chosen.end(),
            [&](const auto &A, const auto &B) { return Key(A) < Key(B); });
  return Chosen;
}

} // namespace warplint::validate
