#include "core/TextReport.h"
#include "core/Format.h"
#include "core/Verdict.h"

#include <algorithm>

namespace warplint::validate {
namespace {

using Row = std::vector<std::string>;

std::string align(const std::vector<Row> &Rows) {
  std::vector<size_t> Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (size_t I = 0; I < Cells.size(); ++I)
      Widths[I] = std::max(Widths[I], Cells[I].size());
  std::string Text;
  for (const Row &Cells : Rows) {
    for (size_t I = 0; I < Cells.size(); ++I)
      Text += Cells[I] + std::string(Widths[I] + 2 - Cells[I].size(), ' ');
    Text.erase(Text.find_last_not_of(' ') + 1);
    Text += '\n';
  }
  return Text;
}

std::string ratioText(const Estimate &Ratio) {
  const int Decimals = Ratio.Median < 0.1 ? 3 : Ratio.Median < 10 ? 2 : 1;
  return withDecimals(Ratio.Median, Decimals) + " (" +
         withDecimals(Ratio.Low, Decimals) + "-" +
         withDecimals(Ratio.High, Decimals) + ")";
}

/// What differs between the kernels, other than their time.
std::string mechanism(const Comparison &Measured) {
  std::string Text;
  auto Add = [&](const char *Label, int Decimals, const char *Unit, auto Get) {
    const std::string Before = withDecimals(Get(Measured.Flagged), Decimals);
    const std::string After = withDecimals(Get(Measured.Fixed), Decimals);
    if (Before == After)
      return;
    Text += Text.empty() ? "" : ", ";
    Text += Label + (" " + Before) + " -> " + After + Unit;
  };
  if (Measured.Claim == Cost::Growth) {
    Add("growth", 1, "x", [](auto &K) { return K.Growth.value().Median; });
    return Text;
  }
  Add("local", 0, " B", [](auto &K) { return K.LocalBytes; });
  Add("memory", 0, " MiB", [](auto &K) {
    return static_cast<double>(K.ReservedBytes + K.ScratchBytes) / MiB;
  });
  Add("sectors a load", 0, "",
      [](auto &K) { return K.Traffic.PerLoad.value_or(0); });
  Add("sectors a store", 0, "",
      [](auto &K) { return K.Traffic.PerStore.value_or(0); });
  return Text;
}

Row resultRow(const Outcome &Measured, size_t Index) {
  const Comparison &Each = Measured.Points[Index];
  Row Cells = {pointName(Measured.Subject, Index),
               spell(Measured.Subject.Level), spell(judge(Each))};
  if (Each.Mismatch.empty() && Each.Claim == Cost::Result)
    Cells.insert(Cells.end(), {"", "", "", Each.Symptom});
  else if (Each.Mismatch.empty())
    Cells.insert(Cells.end(), {withDecimals(Each.Flagged.Milliseconds, 3),
                               withDecimals(Each.Fixed.Milliseconds, 3),
                               ratioText(Each.Ratio), mechanism(Each)});
  return Cells;
}

} // namespace

std::string pointName(const Experiment &Entry, size_t Index) {
  return Entry.isSweep() ? Entry.Name + " " + Entry.Points[Index].Value
                         : Entry.Name;
}

std::string listingText(const std::vector<Experiment> &Entries) {
  std::vector<Row> Rows = {{"name", "check", "tier", "pattern -> fix"}};
  for (const Experiment &Entry : Entries)
    Rows.push_back({Entry.Name, Entry.Check, spell(Entry.Level),
                    Entry.Pattern + " -> " + Entry.Fix +
                        (Entry.isSweep() ? ", by " + Entry.Parameter : "")});
  return align(Rows);
}

std::string resultsText(const Results &Run) {
  std::vector<Row> Rows = {{"case", "tier", "verdict", "flagged ms", "fixed ms",
                            "ratio (95% interval)", "flagged -> fixed"}};
  for (const Outcome &Measured : Run.Outcomes)
    for (size_t I = 0; I < Measured.Points.size(); ++I)
      Rows.push_back(resultRow(Measured, I));

  std::string Text = Run.Host.Gpu + ", driver for CUDA " + Run.Host.Driver +
                     ", toolkit " + Run.Host.Toolkit + ", " +
                     std::to_string(Run.DataBytes / MiB) + " MiB a case\n";
  if (Run.DataBytes <= Run.Host.L2Bytes)
    Text += "The data fits in the L2 cache: these are not memory's times.\n";
  if (!Run.NoCounters.empty())
    Text += "No sector counts: " + Run.NoCounters + "\n";
  return Text + "\n" + align(Rows);
}

std::string ratesText(const Results &Run) {
  std::vector<Row> Rows = {{"rate", Run.Host.Gpu}};
  for (const auto &[Name, Value] : Run.Rates)
    Rows.push_back({Name, withDecimals(Value, 2)});
  return align(Rows);
}

std::string summaryText(const std::vector<Outcome> &Outcomes) {
  std::string Text;
  int Warnings = 0;
  int Confirmed = 0;
  for (const Outcome &Measured : Outcomes) {
    const bool IsWarning = Measured.Subject.Level == Tier::Default;
    for (size_t I = 0; I < Measured.Points.size(); ++I) {
      const Comparison &Each = Measured.Points[I];
      const Verdict Judged = judge(Each);
      Warnings += IsWarning;
      Confirmed += IsWarning && Judged == Verdict::Confirmed;
      if (Judged == Verdict::WrongResult)
        Text += pointName(Measured.Subject, I) + ": " + Each.Mismatch + "\n";
      else if (IsWarning && Judged != Verdict::Confirmed)
        Text += Measured.Subject.Name + ": " + spell(Judged) + "\n";
    }
  }
  return Text + std::to_string(Confirmed) + " of " + std::to_string(Warnings) +
         " default warnings confirmed\n";
}

} // namespace warplint::validate
