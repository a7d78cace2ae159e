// `warplint list` and `warplint explain`.

#include "checks/Rules.h"
#include "tools/warplint/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

/// CMake makes the table from docs/checks.
static StringRef pageOf(StringRef Check) {
  static const StringMap<StringRef> Pages = {
#include "Pages.inc"
  };
  return Pages.lookup(Check);
}

ArrayRef<RuleHelp> ruleHelp() {
  static const auto All = to_vector(map_range(Rules, [](const Rule &R) {
    RuleHelp Help{
        R.Name,
        R.Summary,
        pageOf(R.Name),
        {R.Cost == CostKind::Bug ? "correctness" : "performance", "cuda"}};
    if (R.Cost == CostKind::Benchmark)
      Help.Tags.emplace_back("benchmark");
    if (R.Cost == CostKind::TimeAndMemory)
      Help.Tags.emplace_back("memory");
    return Help;
  }));
  return All;
}

Expected<ExitStatus> runList() {
  // The headings go to stderr, so that each line of the output is a rule.
  for (const auto &[Heading, Kind] : {std::pair("Bugs", CostKind::Bug),
                                      {"\nBenchmarks", CostKind::Benchmark},
                                      {"\nSpeed", CostKind::Time}}) {
    outs().flush();
    errs() << Heading << ":\n";
    for (const Rule &R : Rules)
      if ((R.Cost == CostKind::TimeAndMemory ? CostKind::Time : R.Cost) == Kind)
        outs() << formatv("{0,-29} {1}\n", R.Name, R.Summary);
  }
  return Clean;
}

Expected<ExitStatus> runExplain(StringRef Check) {
  const std::string Name =
      (Check.starts_with("cuda-") ? "" : "cuda-") + Check.str();
  const StringRef Page = pageOf(Name == NotAnalysed ? "not-analysed" : Name);
  if (Page.empty())
    return createStringError((Check.empty()
                                  ? "name a check to explain"
                                  : "there is no check '" + Check.str() + "'") +
                             "; 'warplint list' prints them");
  for (const StringRef Line : split(Page.rtrim(), '\n'))
    if (!Line.starts_with("<!--"))
      outs() << Line << "\n";
  return Clean;
}

} // namespace warplint
