#include "gate/Baseline.h"
#include "finding/Fingerprint.h"
#include "finding/Sources.h"
#include "support/JsonInput.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <filesystem>
#include <set>

using namespace llvm;

namespace warplint {

constexpr int64_t Version = 2;

void assignFingerprints(Report &R, StringRef Root) {
  const Baseline Namer(Root.str());
  std::map<Baseline::Key, unsigned> Seen;
  for (Finding &F : R.Findings) {
    const Baseline::Key K = Namer.keyOf(F);
    F.Fingerprint = fingerprint(
        {K.File, K.Function, K.Check, K.Subject, std::to_string(Seen[K]++)});
  }
}

std::string Baseline::nameOf(const std::string &File) const {
  return asUtf8(
      std::filesystem::path(File).lexically_proximate(Folder).string());
}

Baseline::Key Baseline::keyOf(const Finding &F) const {
  return {nameOf(F.At.File), asUtf8(F.Function), F.Check, asUtf8(F.Subject)};
}

std::string Baseline::pathOf(const Key &Entry) const {
  return (std::filesystem::path(Folder) / Entry.File).lexically_normal();
}

Error Baseline::parse(StringRef Text) {
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  const std::optional<int64_t> Written =
      Top ? Top->getInteger("version") : std::nullopt;
  if (Written > Version)
    return createStringError("it has version " + Twine(*Written) +
                             ", which needs a newer warplint");
  const json::Array *List = Written >= 1 ? Top->getArray("baseline") : nullptr;
  if (!List)
    return createStringError("it is not a warplint baseline");

  PredatesGains = Top->getString("tiers") != "gain";
  if (Error Failure = parseEntries(*List, false))
    return Failure;
  const json::Array *Masked = Top->getArray("masked");
  return Masked ? parseEntries(*Masked, true) : Error::success();
}

Error Baseline::parseEntries(const json::Array &List, bool Masked) {
  for (const auto &[I, Entry] : enumerate(List)) {
    const std::string Name =
        (Masked ? "masked entry " : "entry ") + std::to_string(I + 1);
    json::Path::Root Where;
    json::ObjectMapper Fields(Entry, Where);
    Key K;
    int64_t Count = 0;
    if (!Fields || !Fields.map("file", K.File) ||
        !Fields.map("function", K.Function) || !Fields.map("check", K.Check) ||
        !Fields.map("subject", K.Subject) || !Fields.map("count", Count) ||
        Count < 1 || Count > UINT16_MAX)
      return createStringError(Name + " needs a file, function, "
                                      "check, subject and positive count");
    // Version 1 has neither, and so holds a finding back however it grows.
    Severity Limit;
    if (!Fields.mapOptional("pedantic", Limit.Pedantic) ||
        !Fields.mapOptional("limits", Limit.Size))
      return createStringError("in " + Name +
                               ", 'pedantic' must be true or false, and "
                               "'limits' must hold whole numbers");
    if (!Fields.mapOptional("gain", Limit.Gain) || Limit.Gain < 0)
      return createStringError("in " + Name +
                               ", 'gain' must be a positive number");
    if (!Fields.mapOptional("runs", Limit.Runs.PerWarp) ||
        !Fields.mapOptional("warps", Limit.Runs.Warps))
      return createStringError("in " + Name +
                               ", 'runs' and 'warps' must be whole numbers");
    Limit.Masked = Masked;
    Limit.Pedantic |= Masked;
    Counts[K][Limit] += Count;
  }
  return Error::success();
}

static std::string members(const Severity &Limit) {
  std::vector<std::string> Parts;
  Parts.reserve(Limit.Size.size());
  for (const auto &[Name, Figure] : Limit.Size)
    Parts.push_back(formatv("{0}: {1}", json::Value(Name), Figure));
  auto Count = [](StringRef Name, int64_t N) {
    return N ? formatv(R"(, "{0}": {1})", Name, N).str() : "";
  };
  return (Limit.Pedantic && !Limit.Masked ? R"(, "pedantic": true)" : "") +
         (Parts.empty() ? "" : R"(, "limits": {)" + join(Parts, ", ") + "}") +
         (Limit.Gain > 0 ? formatv(R"(, "gain": {0:F2})", Limit.Gain).str()
                         : "") +
         Count("runs", Limit.Runs.PerWarp) + Count("warps", Limit.Runs.Warps);
}

// One entry a line keeps diffs and merges small.
std::string Baseline::printEntries(bool Masked) const {
  std::vector<std::string> Lines;
  for (const auto &[K, Limits] : Counts)
    for (const auto &[Limit, Count] : Limits)
      if (Limit.Masked == Masked)
        Lines.push_back(formatv(R"(
    {{"file": {0}, "function": {1}, "check": {2}, "subject": {3}, "count": {4}{5}})",
                                json::Value(K.File), json::Value(K.Function),
                                json::Value(K.Check), json::Value(K.Subject),
                                Count, members(Limit)));
  return join(Lines, ",");
}

std::string Baseline::print() const {
  const std::string Masked = printEntries(true);
  return formatv(
      "{{\n  \"version\": {0},\n{1}  \"baseline\": [{2}\n  ]{3}\n}\n", Version,
      PredatesGains ? "" : "  \"tiers\": \"gain\",\n", printEntries(false),
      Masked.empty() ? "" : ",\n  \"masked\": [" + Masked + "\n  ]");
}

std::optional<Severity>
Baseline::take(const Finding &F, function_ref<bool(const Severity &)> Suits) {
  const auto Listed = Counts.find(keyOf(F));
  if (Listed == Counts.end())
    return std::nullopt;
  auto &Limits = Listed->second;
  const auto It =
      find_if(Limits, [&](const auto &E) { return Suits(E.first); });
  if (It == Limits.end())
    return std::nullopt;
  Severity Taken = It->first;
  if (!--It->second)
    Limits.erase(It);
  if (Limits.empty())
    Counts.erase(Listed);
  return Taken;
}

std::vector<const Finding *> Baseline::partsOf(ArrayRef<Finding> Findings) {
  std::vector<const Finding *> Parts;
  for (const Finding &F : Findings)
    for (const Finding &Part : F.parts())
      if (!Part.isHidden() || F.isHidden())
        Parts.push_back(&Part);
  return Parts;
}

void Baseline::add(ArrayRef<Finding> Findings) {
  // Entries of files that this run has not seen keep their meaning.
  PredatesGains &= !Counts.empty();
  // An entry that a finding has outgrown gives way to it.
  Baseline Unused = *this;
  std::vector<const Finding *> Parts = partsOf(Findings);
  Unused.removeHeldBack(Parts, [](const Finding &) { return false; });
  for (const Finding &F : make_pointee_range(Parts)) {
    if (const auto Old = Unused.take(F, [](const Severity &) { return true; }))
      take(F, [&](const Severity &Limit) { return Limit == *Old; });
    ++Counts[keyOf(F)][Severity(F)];
  }
}

void Baseline::addMasked(ArrayRef<Finding> Hidden, ArrayRef<Finding> Shown) {
  std::set<StringRef> Kernels;
  for (const Finding &F : Shown)
    Kernels.insert(F.Kernels.begin(), F.Kernels.end());
  Baseline Unused = *this;
  for (const Finding &F : concat<const Finding>(Hidden, Shown))
    for (const Finding &Part : F.parts())
      if (Part.isHidden() && Part.gain() > 0 &&
          any_of(Part.Kernels, [&](StringRef K) { return Kernels.count(K); }) &&
          !Unused.take(Part, std::mem_fn(&Severity::Pedantic))) {
        Severity Limit(Part);
        Limit.Masked = true;
        ++Counts[keyOf(Part)][Limit];
      }
}

void Baseline::keep(ArrayRef<Finding> Unshown, Baseline Old) {
  Baseline Unused = *this;
  for (const Finding *F : partsOf(Unshown)) {
    auto Suits = [&](const Severity &Limit) {
      return F->Filtered || (Limit.Pedantic && !Limit.Masked);
    };
    if (const auto Limit = Old.take(*F, Suits);
        Limit && !Unused.take(*F, Suits))
      ++Counts[keyOf(*F)][*Limit];
  }
}

void Baseline::absorbMasked(ArrayRef<Finding> Hidden) {
  for (const Finding *F : partsOf(Hidden))
    take(*F, [&](const Severity &Limit) {
      return Limit.Masked && Limit.Size == F->Size &&
             Limit.Runs.PerWarp == F->Runs.PerWarp;
    });
}

void Baseline::removeHeldBack(std::vector<const Finding *> &Parts,
                              function_ref<bool(const Finding &)> Changed) {
  // A small finding must not use up the entry of a large one that is unchanged.
  for (const bool Exactly : {true, false})
    for (const bool Last : {false, true})
      erase_if(Parts, [&](const Finding *F) {
        return Changed(*F) == Last && take(*F, [&](const Severity &Limit) {
                 return Exactly ? Limit.describes(*F)
                                : Limit.growthTo(*F).empty();
               });
      });
}

unsigned Baseline::absorb(std::vector<Finding> &Findings,
                          function_ref<bool(const Finding &)> Changed) {
  std::vector<const Finding *> Parts = partsOf(Findings);
  removeHeldBack(Parts, Changed);
  const std::set<const Finding *> Left(Parts.begin(), Parts.end());
  std::vector<Finding> Kept;
  for (Finding &F : Findings) {
    bool Fails = false;
    std::set<std::string> Said;
    for (const Finding &Part : F.parts()) {
      if (!Left.count(&Part))
        continue;
      Fails = true;
      const auto Old = take(Part, [](const Severity &) { return true; });
      const std::string Why =
          Old && !(Old->Masked && Part.isPedantic())
              ? "this is worse than in the baseline: " + Old->growthTo(Part)
              : "the baseline does not list this one";
      if ((Old || !F.Parts.empty()) && Said.insert(Why).second)
        F.Remarks.push_back({Part.At, Why});
    }
    if (Fails)
      Kept.push_back(std::move(F));
  }
  std::swap(Findings, Kept);
  return Kept.size() - Findings.size();
}

void Baseline::erase(function_ref<bool(const Key &)> Drop) {
  for (auto It = Counts.begin(); It != Counts.end();)
    It = Drop(It->first) ? Counts.erase(It) : std::next(It);
}

} // namespace warplint
