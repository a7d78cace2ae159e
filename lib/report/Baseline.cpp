#include "report/Baseline.h"
#include "report/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MD5.h"
#include <filesystem>

using namespace llvm;

namespace warplint {

constexpr int64_t Version = 1;
/// The format needs three. LLVM's parser recurses without a limit of its own.
constexpr int MaxNesting = 64;

std::string fingerprint(ArrayRef<std::string> Parts) {
  return MD5::hash(arrayRefFromStringRef(join(Parts, "\n")))
      .digest()
      .str()
      .str();
}

void assignFingerprints(Report &R, StringRef Root) {
  const Baseline Namer(Root.str());
  std::map<Baseline::Key, unsigned> Seen;
  for (Finding &F : R.Findings) {
    const Baseline::Key K = Namer.keyOf(F);
    F.Fingerprint = fingerprint(
        {K.File, K.Function, K.Check, K.Subject, std::to_string(Seen[K]++)});
  }
}

Baseline::Key Baseline::keyOf(const Finding &F) const {
  return {asUtf8(std::filesystem::path(F.At.File)
                     .lexically_proximate(Folder)
                     .string()),
          asUtf8(F.Function), F.Check, asUtf8(F.Subject)};
}

std::string Baseline::pathOf(const Key &Entry) const {
  return (std::filesystem::path(Folder) / Entry.File).lexically_normal();
}

static bool nestsTooDeep(StringRef Text) {
  int Depth = 0;
  bool Quoted = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxNesting; ++I) {
    const char C = Text[I];
    Quoted ^= C == '"';
    if (Quoted)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxNesting;
}

Error Baseline::parse(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeep(Text))
    return createStringError("it is not a warplint baseline");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return createStringError("it is not valid JSON: " +
                             toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  const std::optional<int64_t> Written =
      Top ? Top->getInteger("version") : std::nullopt;
  if (Written > Version)
    return createStringError("it has version " + Twine(*Written) +
                             ", which needs a newer warplint");
  const json::Array *Entries =
      Written == Version ? Top->getArray("baseline") : nullptr;
  if (!Entries)
    return createStringError("it is not a warplint baseline");

  for (const auto &[I, Entry] : enumerate(*Entries)) {
    json::Path::Root Where;
    json::ObjectMapper Fields(Entry, Where);
    Key K;
    int64_t Count = 0;
    if (!Fields || !Fields.map("file", K.File) ||
        !Fields.map("function", K.Function) || !Fields.map("check", K.Check) ||
        !Fields.map("subject", K.Subject) || !Fields.map("count", Count) ||
        Count < 1 || Count > UINT16_MAX)
      return createStringError("entry " + Twine(I + 1) +
                               " needs a file, function, "
                               "check, subject and positive count");
    Counts[K] += Count;
  }
  return Error::success();
}

// One entry a line keeps diffs and merges small.
std::string Baseline::print() const {
  std::vector<std::string> Lines;
  Lines.reserve(Counts.size());
  for (const auto &[K, Count] : Counts)
    Lines.push_back(formatv(R"(
    {{"file": {0}, "function": {1}, "check": {2}, "subject": {3}, "count": {4}})",
                            json::Value(K.File), json::Value(K.Function),
                            json::Value(K.Check), json::Value(K.Subject),
                            Count));
  return formatv("{{\n  \"version\": {0},\n  \"baseline\": [{1}\n  ]\n}\n",
                 Version, join(Lines, ","));
}

unsigned Baseline::absorb(std::vector<Finding> &Findings,
                          function_ref<bool(const Finding &)> Changed) {
  const size_t Before = Findings.size();
  for (const bool Last : {false, true})
    erase_if(Findings, [&](const Finding &F) {
      const auto It = Counts.find(keyOf(F));
      if (It == Counts.end() || Changed(F) != Last)
        return false;
      if (!--It->second)
        Counts.erase(It);
      return true;
    });
  return Before - Findings.size();
}

void Baseline::erase(function_ref<bool(const Key &)> Drop) {
  for (auto It = Counts.begin(); It != Counts.end();)
    It = Drop(It->first) ? Counts.erase(It) : std::next(It);
}

} // namespace warplint
