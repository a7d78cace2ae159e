#include "core/JsonReport.h"
#include "core/Json.h"
#include "core/Verdict.h"

namespace warplint::validate {
namespace {

/// New members keep the version. Removing or redefining one raises it.
constexpr int FormatVersion = 1;

void append(Json::Members &To, const Json::Members &More) {
  To.insert(To.end(), More.begin(), More.end());
}

Json toJson(const std::optional<double> &Value) {
  return Value ? Json::real(*Value) : Json::null();
}

Json toJson(const Estimate &Value) {
  return Json::object({{"median", Json::real(Value.Median)},
                       {"low", Json::real(Value.Low)},
                       {"high", Json::real(Value.High)}});
}

Json toJson(const KernelResult &Kernel) {
  return Json::object(
      {{"milliseconds", Json::real(Kernel.Milliseconds)},
       {"registers", Json::integer(Kernel.Registers)},
       {"local_bytes", Json::integer(Kernel.LocalBytes)},
       {"reserved_bytes", Json::integer(Kernel.ReservedBytes)},
       {"scratch_bytes", Json::integer(Kernel.ScratchBytes)},
       {"growth", Kernel.Growth ? toJson(*Kernel.Growth) : Json::null()},
       {"sectors_per_load", toJson(Kernel.Traffic.PerLoad)},
       {"sectors_per_store", toJson(Kernel.Traffic.PerStore)}});
}

Json::Members measurements(const Comparison &Measured) {
  constexpr const char *Costs[] = {"time", "memory", "growth", "result"};
  Json::Members Members = {
      {"cost", Json::string(Costs[static_cast<int>(Measured.Claim)])},
      {"verdict", Json::string(spell(judge(Measured)))}};
  if (!Measured.Mismatch.empty())
    append(Members, {{"mismatch", Json::string(Measured.Mismatch)}});
  else if (Measured.Claim == Cost::Result)
    append(Members, {{"rounds", Json::integer(Measured.Rounds)},
                     {"symptom", Json::string(Measured.Symptom)}});
  else
    append(Members, {{"rounds", Json::integer(Measured.Rounds)},
                     {"ratio", toJson(Measured.Ratio)},
                     {"flagged", toJson(Measured.Flagged)},
                     {"fixed", toJson(Measured.Fixed)}});
  return Members;
}

/// An outcome with no points is an entry of a listing.
Json toJson(const Outcome &Measured) {
  const Experiment &Entry = Measured.Subject;
  Json::Members Members = {{"name", Json::string(Entry.Name)},
                           {"check", Json::string(Entry.Check)},
                           {"source", Json::string(Entry.Source)},
                           {"pattern", Json::string(Entry.Pattern)},
                           {"fix", Json::string(Entry.Fix)}};
  if (!Entry.isSweep()) {
    append(Members, {{"tier", Json::string(spell(Entry.Level))},
                     {"debug_build", Json::boolean(Entry.DebugBuild)}});
    if (!Measured.Points.empty())
      append(Members, measurements(Measured.Points.front()));
    return Json::object(Members);
  }

  std::vector<Json> Points;
  for (size_t I = 0; I < Entry.Points.size(); ++I) {
    Json::Members Each = {{"value", Json::string(Entry.Points[I].Value)}};
    if (!Measured.Points.empty())
      append(Each, measurements(Measured.Points[I]));
    Points.push_back(Json::object(Each));
  }
  append(Members, {{"parameter", Json::string(Entry.Parameter)},
                   {"points", Json::array(Points)}});
  return Json::object(Members);
}

std::string document(const char *Kind, const Json::Members &Header,
                     const std::vector<Outcome> &Outcomes) {
  std::vector<Json> Cases;
  std::vector<Json> Sweeps;
  for (const Outcome &Each : Outcomes)
    (Each.Subject.isSweep() ? Sweeps : Cases).push_back(toJson(Each));
  Json::Members Members = {{"version", Json::integer(FormatVersion)},
                           {"kind", Json::string(Kind)}};
  append(Members, Header);
  append(Members,
         {{"cases", Json::array(Cases)}, {"sweeps", Json::array(Sweeps)}});
  return Json::object(Members).text() + "\n";
}

} // namespace

std::string listingJson(const std::vector<Experiment> &Entries) {
  std::vector<Outcome> Unmeasured;
  Unmeasured.reserve(Entries.size());
  for (const Experiment &Entry : Entries)
    Unmeasured.push_back({Entry, {}});
  return document("listing", {}, Unmeasured);
}

std::string resultsJson(const Results &Run) {
  const Machine &Host = Run.Host;
  const Json Gpu = Json::object(
      {{"name", Json::string(Host.Gpu)},
       {"compute_capability", Json::string(Host.ComputeCapability)},
       {"multiprocessors", Json::integer(Host.Multiprocessors)},
       {"memory_bytes", Json::integer(Host.MemoryBytes)},
       {"l2_bytes", Json::integer(Host.L2Bytes)}});
  Json::Members Rates;
  for (const auto &[Name, Value] : Run.Rates)
    Rates.emplace_back(Name, Json::real(Value));
  return document(
      "results",
      {{"date", Json::string(Run.Date)},
       {"gpu", Gpu},
       {"driver", Json::string(Host.Driver)},
       {"toolkit", Json::string(Host.Toolkit)},
       {"flags", Json::string(Run.Flags)},
       {"architectures", Json::string(Run.Architectures)},
       {"data_bytes", Json::integer(Run.DataBytes)},
       {"work_factor", Json::integer(WorkFactor)},
       {"no_counters",
        Run.NoCounters.empty() ? Json::null() : Json::string(Run.NoCounters)},
       {"rates", Json::object(Rates)}},
      Run.Outcomes);
}

} // namespace warplint::validate
