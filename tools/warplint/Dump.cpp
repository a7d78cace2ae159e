// `warplint dump`: the model of each kernel, and what each fix gains.

#include "driver/LintProject.h"
#include "driver/Loading.h"
#include "finding/Sources.h"
#include "output/Formats.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warplint {

static void printGain(const Finding &F, const Sources &Files) {
  const Estimate &E = F.Advised.Pays;
  outs() << printable(
                formatv("fix '{0}' for {1} at {2}: {3:F2}x{4}",
                        F.Advised.Remedy, F.Check, Files.place(F.At), E.Gain,
                        E.Alone > 0 ? ", after the kernel's other fixes" : "")
                    .str())
         << "\n";
  for (const Estimate::Bound &U :
       concat<const Estimate::Bound>(ArrayRef(E.Total), E.Bounds))
    if (U.Before + U.After > 0)
      outs() << formatv("  {0,10:F1} us, then {1,10:F1} us for {2}\n", U.Before,
                        U.After, U.Name);
}

static void printModels(const Report &R, ArrayRef<Job> Units) {
  json::OStream J(outs(), 2);
  J.object([&] {
    J.attributeArray("units", [&] {
      for (const Job &Unit : Units)
        J.object([&] {
          J.attribute("file", asUtf8(Unit.File));
          J.attribute("nvcc",
                      json::Array(map_range(Unit.Command.Nvcc, asUtf8)));
        });
    });
    J.attributeBegin("report");
    J.rawValue([&](raw_ostream &Out) {
      printJson(R, Sources(canonicalPath(".")), Out);
    });
    J.attributeEnd();
    J.attributeArray("kernels", [&] {
      for (const Note &Model : R.Models)
        J.rawValue(Model.Message);
    });
  });
  outs() << "\n";
}

Expected<ExitStatus> runDump(const Options &Given) {
  RunOptions Run = Given.Run;
  Run.Dump = {Given.Operand, Given.Output == Format::Json};
  Expected<Project> Loaded = loadProject(Run);
  if (!Loaded)
    return Loaded.takeError();
  erase_if(Loaded->Jobs, [](const Job &Input) { return isPython(Input.File); });
  if (Loaded->Jobs.empty())
    return createStringError("dump reads neither Python nor excluded files");
  Expected<Report> R = lintProject(Loaded->Jobs, Run);
  if (!R)
    return R.takeError();
  if (Run.Dump->AsJson) {
    erase_if(R->Findings, std::mem_fn(&Finding::isMasked));
    printModels(*R, Loaded->Jobs);
    return R->complete() ? Clean : Trouble;
  }

  const Sources Files(canonicalPath("."));
  const std::vector<Location> Untried = R->unanalysedTemplates();
  for (const Note &Gap : R->gaps())
    outs() << "not analysed: " << printable(Gap.Message) << "\n";
  if (R->Models.empty() || Given.Operand.empty())
    for (const Location &At : Untried)
      outs() << "the kernel template at " << Files.place(At)
             << " is never instantiated, and so has no model\n";
  if (R->Models.empty() && R->complete() &&
      (Untried.empty() || !Given.Operand.empty()))
    return createStringError(Given.Operand.empty()
                                 ? "there is no kernel in those files"
                                 : "there is no kernel '" + Given.Operand +
                                       "' with a model in those files");
  for (const Note &Model : R->Models)
    for (const StringRef Line :
         split(StringRef(Model.Message).drop_back(), '\n'))
      outs() << printable(Line) << "\n";

  const StringRef Wanted =
      StringRef(Given.Operand).substr(Given.Operand.rfind(':') + 1);
  for (const Finding &F : R->Findings)
    if (F.gain() > 0 && !F.isMasked() &&
        (Wanted.empty() || is_contained(F.Kernels, Wanted)))
      printGain(F, Files);
  return R->complete() ? Clean : Trouble;
}

} // namespace warplint
