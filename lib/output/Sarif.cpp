#include "Config.h"
#include "output/Formats.h"
#include "output/LineHashes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;
using json::Array;
using json::Object;

namespace warplint {

static std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (const char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

// Square brackets would make a link (3.11.6), and braces a placeholder
// (3.11.5).
static std::string escaped(StringRef Text) {
  std::string Escaped;
  for (const char C : asUtf8(Text)) {
    if (C == '[' || C == ']' || C == '\\')
      Escaped += '\\';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return Escaped;
}

static Object message(StringRef Text) {
  return Object{{"text", escaped(Text)}};
}

static Object artifact(const std::string &File, const Sources &Files) {
  const std::string Path = Files.path(File);
  Object Artifact{{"uri", uriOf(Path)}};
  if (Path != File)
    Artifact["uriBaseId"] = "%SRCROOT%";
  return Artifact;
}

static Object location(const Location &At, Sources &Files) {
  return Object{
      {"physicalLocation",
       Object{{"artifactLocation", artifact(At.File, Files)},
              {"region", Object{{"startLine", At.Line},
                                {"startColumn", Files.characterColumn(At)}}}}}};
}

static Object fix(const Fix &F, Sources &Files) {
  std::map<std::string, Array> ByFile;
  for (const Edit &E : F.edits())
    ByFile[E.From.File].push_back(Object{
        {"deletedRegion", Object{{"startLine", E.From.Line},
                                 {"startColumn", Files.characterColumn(E.From)},
                                 {"endLine", E.To.Line},
                                 {"endColumn", Files.characterColumn(E.To)}}},
        {"insertedContent", Object{{"text", asUtf8(E.Text)}}}});
  Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(Object{{"artifactLocation", artifact(File, Files)},
                             {"replacements", std::move(Replacements)}});
  return Object{{"description", message(F.summary())},
                {"artifactChanges", std::move(Changes)}};
}

static Object result(const Finding &F, Sources &Files, ArrayRef<RuleHelp> Rules,
                     ArrayRef<std::string> LineHashes) {
  Array Related;
  // GitHub shows a related location only if the message links to it.
  std::string Linked =
      escaped(messageOf(F) + (F.Measured ? "; " + F.Measured->summary() : ""));
  auto Relate = [&](const Location &At, StringRef Text) {
    Object Place = location(At, Files);
    Place["id"] = Related.size();
    Place["message"] = message(Text);
    Linked += formatv("\n[{0}]({1})", escaped(Text), Related.size());
    Related.push_back(std::move(Place));
  };
  const std::vector<Note> Notes = notesOf(F);
  for (const Note &N : Notes)
    Relate(N.At, N.Message);
  for (const Location &Site : F.Sites)
    if (!(Site == F.At) &&
        none_of(Notes, [&](const Note &N) { return N.At == Site; }))
      Relate(Site, "this has the same cause");

  const RuleHelp *Rule =
      find_if(Rules, [&](const RuleHelp &H) { return H.Name == F.Check; });
  Object Fingerprints{{"warplint/v1", F.Fingerprint}};
  if (F.At.Line - 1 < LineHashes.size())
    Fingerprints["primaryLocationLineHash"] = LineHashes[F.At.Line - 1];
  Object Result{{"ruleId", F.Check},
                {"ruleIndex", Rule - Rules.begin()},
                {"level", F.isPedantic() || F.refuted() ? "note"
                          : F.isBug()                   ? "error"
                                                        : "warning"},
                {"message", Object{{"text", Linked}}},
                {"locations", Array{location(F.At, Files)}},
                {"relatedLocations", std::move(Related)},
                {"partialFingerprints", std::move(Fingerprints)}};
  if (F.Measured) {
    Result["properties"] = Object{{"verdict", nameOf(F.Measured->Is)},
                                  {"measuredRatio", F.Measured->Ratio},
                                  {"waste", F.Measured->Waste}};
  }
  if (F.gain() > 0)
    (*Result.try_emplace("properties", Object())
          .first->second.getAsObject())["predictedGain"] = F.gain();
  if (F.Repair.Edits)
    Result["fixes"] = Array{fix(F.Repair, Files)};
  return Result;
}

void printSarif(const Report &R, Sources &Files, ArrayRef<RuleHelp> Rules,
                bool AllowPartial, raw_ostream &Out) {
  Array Descriptors, Results, Notifications;
  for (const RuleHelp &Rule : Rules)
    Descriptors.push_back(Object{
        {"id", Rule.Name},
        {"shortDescription", Object{{"text", Rule.Summary}}},
        {"fullDescription", Object{{"text", Rule.Summary}}},
        {"help", Object{{"text", Rule.Markdown}, {"markdown", Rule.Markdown}}},
        {"properties", Object{{"tags", Array(Rule.Tags)}}}});
  std::map<std::string, std::vector<std::string>> Hashes;
  for (const Finding &F : R.Findings) {
    const auto [It, New] = Hashes.try_emplace(F.At.File);
    if (New)
      It->second = lineHashes(Files.text(F.At.File));
    Results.push_back(result(F, Files, Rules, It->second));
  }
  for (const Note &Gap : R.gaps())
    Notifications.push_back(
        Object{{"level", AllowPartial ? "warning" : "error"},
               {"message", message(Gap.Message)},
               {"locations", Array{location(Gap.At, Files)}}});
  for (const Note &Left : R.NotLinted)
    Notifications.push_back(
        Object{{"level", "note"},
               {"message", message("not linted: " + Left.Message)},
               {"locations", Array{location(Left.At, Files)}}});
  for (const CostlyLine &Line :
       R.Unexplained.value_or(std::vector<CostlyLine>()))
    Notifications.push_back(Object{
        {"level", "note"},
        {"message", message("no check explains this: " + Line.Measured.Text)},
        {"locations", Array{location(Line.At, Files)}}});

  Object Run{
      {"tool", Object{{"driver", Object{{"name", "warplint"},
                                        {"semanticVersion", WARPLINT_VERSION},
                                        {"rules", std::move(Descriptors)}}}}},
      {"originalUriBaseIds",
       Object{{"%SRCROOT%",
               Object{{"uri", uriOf(StringRef(Files.root()).rtrim('/').str() +
                                    "/")}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"invocations",
       Array{Object{{"executionSuccessful", AllowPartial || R.complete()},
                    {"toolExecutionNotifications", std::move(Notifications)}}}},
      {"results", std::move(Results)}};
  Out << formatv(
      "{0:2}\n",
      json::Value(Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/"
                      "os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Array{std::move(Run)}}}));
}

} // namespace warplint
