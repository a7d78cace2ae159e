// warplint-validate: measures on a GPU what each of warplint's patterns costs.

#include "BuildInfo.h"
#include "core/Counters.h"
#include "core/Error.h"
#include "core/JsonReport.h"
#include "core/Options.h"
#include "core/OutputFile.h"
#include "core/TextReport.h"
#include "core/Verdict.h"
#include "gpu/Gpu.h"

#include <algorithm>
#include <ctime>
#include <iostream>
#include <unistd.h>

using namespace warplint::validate;

namespace {

/// One line that rewrites itself on a terminal, and a line a step in a log.
class Progress {
public:
  explicit Progress(size_t Steps) : Steps(Steps) {}
  ~Progress() { std::cerr << Erase; }

  void step(const std::string &Name) {
    std::cerr << Erase << '[' << ++Step << '/' << Steps << "] " << Name
              << (Erase.empty() ? "\n" : "");
  }

private:
  const std::string Erase = isatty(STDERR_FILENO) ? "\r\033[K" : "";
  size_t Steps;
  size_t Step = 0;
};

/// Calls \p Visit with each point of \p Entry, and names it in any error.
template <class F> void forEachPoint(const Experiment &Entry, F Visit) {
  for (size_t I = 0; I < Entry.Points.size(); ++I) {
    const std::string Name = pointName(Entry, I);
    try {
      Visit(Entry.Points[I].Prepare, Name);
    } catch (const std::exception &Failure) {
      throw Error(ExitStatus::RunFailed, Name + ": " + Failure.what());
    }
  }
}

std::string today() {
  const std::time_t Now = std::time(nullptr);
  char Text[sizeof("2000-01-01")] = "";
  std::strftime(Text, sizeof(Text), "%F", std::gmtime(&Now));
  return Text;
}

ExitStatus verifyAll(const std::vector<Experiment> &Chosen) {
  const Machine Host = openGpu();
  ExitStatus Status = ExitStatus::Success;
  for (const Experiment &Entry : Chosen)
    forEachPoint(Entry, [&](SetUp Prepare, const std::string &Name) {
      const std::string Mismatch = verify(Prepare, Host);
      std::cout << Name << ": " << (Mismatch.empty() ? "right" : Mismatch)
                << '\n'
                << std::flush;
      if (!Mismatch.empty())
        Status = ExitStatus::NotConfirmed;
    });
  return Status;
}

Results measureAll(const std::vector<Experiment> &Chosen,
                   const Options &Given) {
  Results Run;
  Run.Host = openGpu();
  Run.Flags = CudaFlags;
  Run.Architectures = CudaArchitectures;
  Run.Date = today();
  Run.DataBytes = chooseDataBytes(Given, Run.Host);
  Run.Rates = measureRates(Run.Host);
  if (Given.RatesOnly) {
    Run.NoCounters = "--rates was given";
    return Run;
  }

  Progress Shown(Chosen.size() + Given.Counters);
  for (const Experiment &Entry : Chosen) {
    Shown.step(Entry.Name);
    Outcome Measured{Entry, {}};
    forEachPoint(Entry, [&](SetUp Prepare, const std::string &) {
      Measured.Points.push_back(measure(Prepare, Run.Host, Run.DataBytes));
    });
    Run.Outcomes.push_back(std::move(Measured));
  }

  Run.NoCounters = "--no-counters was given";
  if (Given.Counters) {
    Shown.step("counting sectors with ncu");
    Run.NoCounters = collectCounters(
        std::filesystem::read_symlink("/proc/self/exe"), Run.Outcomes);
  }
  return Run;
}

ExitStatus run(const Options &Given) {
  if (Given.Help) {
    std::cout << Usage;
    return ExitStatus::Success;
  }
  const std::vector<Experiment> Chosen = select(catalog(), Given.Wanted);
  if (Given.VerifyOnly)
    return verifyAll(Chosen);

  const bool PrintJson = Given.JsonPath == "-";
  std::optional<OutputFile> File;
  if (Given.JsonPath && !PrintJson)
    File.emplace(*Given.JsonPath);
  auto Report = [&](const std::string &Text, const std::string &Json) {
    if (File)
      File->replace(Json);
    if (!(std::cout << (PrintJson ? Json : Text) << std::flush))
      throw Error(ExitStatus::RunFailed, "cannot write to standard output");
  };

  if (Given.List) {
    Report(listingText(Chosen), listingJson(Chosen));
    return ExitStatus::Success;
  }
  const Results Run = measureAll(Chosen, Given);
  Report(Given.RatesOnly ? ratesText(Run) : resultsText(Run), resultsJson(Run));
  if (!Given.RatesOnly)
    std::cerr << summaryText(Run.Outcomes);
  return std::any_of(Run.Outcomes.begin(), Run.Outcomes.end(), fails)
             ? ExitStatus::NotConfirmed
             : ExitStatus::Success;
}

} // namespace

int main(int Count, char **Arguments) {
  try {
    return static_cast<int>(
        run(parseOptions({Arguments + 1, Arguments + Count})));
  } catch (const std::exception &Failure) {
    std::cerr << "warplint-validate: " << Failure.what() << '\n';
    const auto *Known = dynamic_cast<const Error *>(&Failure);
    return static_cast<int>(Known ? Known->status() : ExitStatus::RunFailed);
  }
}
