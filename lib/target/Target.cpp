#include "target/Target.h"
#include "support/JsonInput.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

/// Beyond any GPU's rate or size, so that no product of them overflows.
constexpr double Largest = 1e12;

static Expected<Gpu> gpuIn(StringRef Text) {
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  const json::Object *About = Top ? Top->getObject("gpu") : nullptr;
  if (!About || Top->getString("kind") != "results")
    return createStringError(
        "it does not hold the results of warplint-validate");
  if (Top->getInteger("version") > 1)
    return createStringError("its version needs a newer warplint");

  std::string Wrong;
  auto Positive = [&](const json::Object &In, StringRef Key) {
    const double Number = In.getNumber(Key).value_or(0);
    if (Number > 1 / Largest && Number < Largest)
      return Number;
    Wrong = Key;
    return 1.0;
  };
  const auto [Major, Minor] =
      About->getString("compute_capability").value_or("").split('.');
  unsigned Architecture = 0;
  if (Minor.size() != 1 || !to_integer((Major + Minor).str(), Architecture, 10))
    Wrong = "compute_capability";
  Gpu On = publishedGpu(
      printable(About->getString("name").value_or("GPU")), Architecture,
      static_cast<int64_t>(std::ceil(Positive(*About, "multiprocessors"))),
      static_cast<int64_t>(std::ceil(Positive(*About, "l2_bytes"))));
  // Results that predate the rates still say which GPU it is.
  if (const json::Object *Measured = Top->getObject("rates");
      Measured && !Measured->empty()) {
#define RATE(Name, Key) On.Does.Name = Positive(*Measured, Key);
#include "target/Rates.def"
    On.Measured = true;
  }
  if (!Wrong.empty())
    return createStringError("its '" + Wrong +
                             "' is missing, or is no positive number");
  return On;
}

Expected<Gpu> loadTarget(StringRef Name) {
  auto Plain = [](StringRef Text) {
    return join(split(Text.lower(), ' '), "");
  };
  for (const Gpu &Known : knownGpus())
    if (Plain(Known.Name) == Plain(Name))
      return Known;
  Expected<std::string> Text = readText(Name);
  if (!Text)
    return createStringError(
        "cannot read the target '" + Name + "': " + toString(Text.takeError()) +
        "; give a file from 'warplint-validate --rates --json FILE', or one "
        "of " +
        join(map_range(knownGpus(), std::mem_fn(&Gpu::Name)), ", "));
  Expected<Gpu> On = gpuIn(*Text);
  if (!On)
    return createStringError("cannot use the target '" + Name +
                             "': " + toString(On.takeError()));
  return On;
}

std::string cacheKeyOf(const Gpu &On) {
  std::string Text = formatv("{0} {1} {2} {3} {4}", On.Name, On.Architecture,
                             On.Multiprocessors, On.L2Bytes, On.Measured);
#define RATE(Name, Key) Text += formatv(" {0:E9}", On.Does.Name);
#include "target/Rates.def"
  return Text;
}

} // namespace warplint
