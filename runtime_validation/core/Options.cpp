#include "core/Options.h"
#include "core/Error.h"

#include <algorithm>
#include <charconv>

namespace warplint::validate {
namespace {

/// Keeps every element's index within an int, as the cases assume.
constexpr size_t MaxMiB = 4096;

[[noreturn]] void reject(const std::string &Message) {
  throw Error(ExitStatus::Usage, Message + "; see --help");
}

size_t parseSize(const std::string &Text) {
  size_t Size = 0;
  const char *End = Text.data() + Text.size();
  const auto Parsed = std::from_chars(Text.data(), End, Size);
  if (Parsed.ptr != End || Size < 1 || Size > MaxMiB)
    reject("--size takes a whole number of MiB from 1 to " +
           std::to_string(MaxMiB) + ", not '" + Text + "'");
  return Size * MiB;
}

} // namespace

const char *const Usage = R"(usage: warplint-validate [OPTION...] [NAME...]

Measures on this machine's GPU what the patterns that warplint reports cost.
NAME is a name from --list, or a glob such as 'local-array/*'.

  --check CHECK   only the cases of this check; may be repeated
  --sweeps        also the sweeps behind the checks' thresholds
  --rates         only the GPU's rates, for 'warplint --target'
  --list          list instead of running; needs no GPU
  --json FILE     also write the results or the list as JSON;
                  '-' prints it in place of the table
  --size MIB      data for each case (default: 8 times the L2 cache, at least
                  256 MiB, at most a quarter of the free device memory)
  --no-counters   do not count memory sectors with ncu
  --verify-only   check the kernels' results at a small size, and time nothing
  -h, --help      print this text

CUDA_VISIBLE_DEVICES chooses the GPU.

Exit status: 0 every default warning is confirmed, 1 one is not or a result is
wrong, 2 wrong usage, 3 no usable GPU or driver, 4 the run broke off.
)";

Options parseOptions(const std::vector<std::string> &Arguments) {
  Options Parsed;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    const std::string &Argument = Arguments[I];
    const size_t Equals = Argument.find('=');
    const std::string Name = Argument.substr(0, Equals);
    auto TakeValue = [&] {
      std::string Value;
      if (Equals != std::string::npos)
        Value = Argument.substr(Equals + 1);
      else if (I + 1 < Arguments.size() && Arguments[I + 1].rfind("--", 0) != 0)
        Value = Arguments[++I];
      if (Value.empty())
        reject(Name + " needs a value");
      return Value;
    };

    if (Name == "--check")
      Parsed.Wanted.Checks.push_back(TakeValue());
    else if (Name == "--json")
      Parsed.JsonPath = TakeValue();
    else if (Name == "--size")
      Parsed.DataBytes = parseSize(TakeValue());
    else if (Argument == "--sweeps")
      Parsed.Wanted.WithSweeps = true;
    else if (Argument == "--rates")
      Parsed.RatesOnly = true;
    else if (Argument == "--list")
      Parsed.List = true;
    else if (Argument == "--no-counters")
      Parsed.Counters = false;
    else if (Argument == "--verify-only")
      Parsed.VerifyOnly = true;
    else if (Argument == "--help" || Argument == "-h")
      Parsed.Help = true;
    else if (Argument.rfind('-', 0) == 0)
      reject("unknown option '" + Argument + "'");
    else
      Parsed.Wanted.Names.push_back(Argument);
  }
  if (Parsed.VerifyOnly && (Parsed.JsonPath || Parsed.DataBytes || Parsed.List))
    reject("--verify-only does not go with --json, --size or --list");
  if (Parsed.RatesOnly &&
      (Parsed.VerifyOnly || Parsed.List || Parsed.Wanted.WithSweeps ||
       !Parsed.Wanted.Checks.empty() || !Parsed.Wanted.Names.empty()))
    reject("--rates runs no case, so it goes only with --json");
  return Parsed;
}

size_t chooseDataBytes(const Options &Given, const Machine &Host) {
  // The rest is for the fix's own copy of the data, and for stack frames.
  const size_t Fits = std::min(Host.FreeBytes / 4 / MiB, MaxMiB) * MiB;
  if (!Given.DataBytes)
    return std::min(Fits, std::max(8 * Host.L2Bytes, 256 * MiB));
  if (*Given.DataBytes > Fits)
    throw Error(ExitStatus::Usage,
                "--size is over a quarter of the free device memory; use " +
                    std::to_string(Fits / MiB) + " or less");
  return *Given.DataBytes;
}

} // namespace warplint::validate
