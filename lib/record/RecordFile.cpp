#include "record/RecordFile.h"
#include "support/JsonInput.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <mutex>

using namespace llvm;

namespace warplint {

constexpr int64_t RecordVersion = 1;
constexpr uint64_t MaxRecordBytes = 64 << 20;
/// So that no product of two numbers overflows.
constexpr int64_t MaxSide = INT32_MAX, MaxArgument = int64_t{1} << 38;

static bool check(bool Holds, json::Path At, StringLiteral Expected) {
  if (!Holds)
    At.report(Expected);
  return Holds;
}

static bool inRange(int64_t N, int64_t Least, int64_t Most, json::Path At) {
  return check(Least <= N && N <= Most, At, "a number is out of range");
}

static bool readSides(json::ObjectMapper &From, StringLiteral Key,
                      std::array<int64_t, 3> &Sides, int64_t Most,
                      json::Path At) {
  std::vector<int64_t> List;
  if (!From.map(Key, List) ||
      !check(List.size() == 3, At.field(Key), "expected three numbers"))
    return false;
  copy(List, Sides.begin());
  return all_of(List,
                [&](int64_t N) { return inRange(N, 1, Most, At.field(Key)); });
}

static bool fromJSON(const json::Value &V, RecordedLaunch &L, json::Path At) {
  json::ObjectMapper From(V, At);
  return From && readSides(From, "grid", L.Grid, MaxSide, At) &&
         readSides(From, "block", L.Block, MaxBlockThreads, At) &&
         inRange(L.Block[0] * L.Block[1] * L.Block[2], 1, MaxBlockThreads,
                 At.field("block")) &&
         From.map("shared_bytes", L.SharedBytes) &&
         From.map("arguments", L.Arguments) &&
         all_of(make_second_range(L.Arguments),
                [&](int64_t N) {
                  return inRange(N, -MaxArgument, MaxArgument,
                                 At.field("arguments"));
                }) &&
         From.map("count", L.Count) &&
         check(L.Count, At.field("count"), "expected at least 1") &&
         From.map("ns", L.Nanoseconds);
}

static bool fromJSON(const json::Value &V, RecordedKernel &K, json::Path At) {
  json::ObjectMapper From(V, At);
  return From && From.map("name", K.Name) &&
         From.map("parameters", K.Parameters) &&
         From.mapOptional("written_as", K.Written) &&
         From.mapOptional("ambiguous", K.IsAmbiguous) &&
         From.map("registers", K.Registers) && From.map("count", K.Count) &&
         From.map("ns", K.Nanoseconds) && From.map("launches", K.Launches) &&
         check(!K.Launches.empty(), At.field("launches"), "expected a launch");
}

static bool fromJSON(const json::Value &V, Record::Device &On, json::Path At) {
  json::ObjectMapper From(V, At);
  auto Size = [&](StringLiteral Key, int64_t &Into) {
    return From.map(Key, Into) && inRange(Into, 0, MaxSide, At.field(Key));
  };
  return From && From.map("name", On.Name) &&
         Size("architecture", On.Architecture) &&
         Size("multiprocessors", On.Multiprocessors) &&
         Size("l2_bytes", On.L2Bytes);
}

Expected<Record> parseRecord(StringRef Text) {
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  if (!Top || Top->getString("kind") != RecordKind)
    return createStringError("'warplint record' did not write it");
  const std::optional<int64_t> Version = Top->getInteger("version");
  if (Version > RecordVersion)
    return createStringError("its version " + Twine(*Version) +
                             " needs a newer warplint");
  json::Path::Root Place("record");
  json::ObjectMapper From(*Parsed, Place);
  Record::Device On;
  std::vector<RecordedKernel> Kernels;
  if (!check(Version == RecordVersion, json::Path(Place).field("version"),
             "expected 1") ||
      !From.map("gpu", On) || !From.map("kernels", Kernels))
    return createStringError("it is damaged: " + toString(Place.getError()));
  return Record(std::move(On), std::move(Kernels));
}

/// On one line, so that a change of one launch is a change of one line.
static void printFlat(json::OStream &J, const json::Value &V) {
  J.rawValue(formatv("{0}", V).str());
}

static json::Object objectOf(const LaunchFacts &Numbers) {
  json::Object Made;
  for (const auto &[Name, Value] : Numbers)
    Made[asUtf8(Name)] = Value;
  return Made;
}

static void printKernel(const RecordedKernel &K, json::OStream &J) {
  J.attribute("name", asUtf8(K.Name));
  if (K.Parameters) {
    J.attributeBegin("parameters");
    printFlat(J, json::Array(map_range(*K.Parameters, asUtf8)));
    J.attributeEnd();
  }
  if (!K.Written.empty())
    J.attributeArray("written_as", [&] {
      for (const LaunchFacts &Known : K.Written)
        printFlat(J, objectOf(Known));
    });
  if (K.IsAmbiguous)
    J.attribute("ambiguous", true);
  J.attribute("registers", K.Registers);
  J.attribute("count", K.Count);
  J.attribute("ns", K.Nanoseconds);
  J.attributeArray("launches", [&] {
    for (const RecordedLaunch &L : K.Launches)
      printFlat(J, json::Object{{"grid", json::Array(L.Grid)},
                                {"block", json::Array(L.Block)},
                                {"shared_bytes", L.SharedBytes},
                                {"arguments", objectOf(L.Arguments)},
                                {"count", L.Count},
                                {"ns", L.Nanoseconds}});
  });
}

void printRecord(const Record &R, raw_ostream &Out) {
  json::OStream J(Out, 1);
  J.object([&] {
    J.attribute("kind", RecordKind);
    J.attribute("version", RecordVersion);
    J.attributeObject("gpu", [&] {
      J.attribute("name", asUtf8(R.device().Name));
      J.attribute("architecture", R.device().Architecture);
      J.attribute("multiprocessors", R.device().Multiprocessors);
      J.attribute("l2_bytes", R.device().L2Bytes);
    });
    J.attributeArray("kernels", [&] {
      for (const RecordedKernel &K : R.kernels())
        J.object([&] { printKernel(K, J); });
    });
  });
  Out << "\n";
}

Expected<SharedRecord> loadRecord(StringRef Path) {
  auto Wrong = [&](const Twine &Why) {
    return createStringError("cannot use the launch record '" + Path +
                             "': " + Why);
  };
  sys::fs::file_status File;
  if (const std::error_code Failure = sys::fs::status(Path, File))
    return Wrong(Failure.message());
  if (File.getSize() > MaxRecordBytes)
    return Wrong("it is over 64 MiB");

  // An editor asks after each keystroke, from several threads.
  static std::mutex Lock;
  static StringMap<std::pair<sys::TimePoint<>, SharedRecord>> Known;
  const std::lock_guard Held(Lock);
  auto &[Modified, Loaded] = Known[Path];
  if (Loaded && Modified == File.getLastModificationTime())
    return Loaded;
  Expected<std::string> Text = readText(Path);
  Expected<Record> Parsed = Text ? parseRecord(*Text) : Text.takeError();
  if (!Parsed)
    return Wrong(toString(Parsed.takeError()));
  Modified = File.getLastModificationTime();
  return Loaded = std::make_shared<Record>(std::move(*Parsed));
}

} // namespace warplint
