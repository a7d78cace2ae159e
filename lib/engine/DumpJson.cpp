#include "cost/Workload.h"
#include "engine/Dump.h"
#include "model/Printer.h"
#include "model/Source.h"
#include "support/Text.h"
#include "warp/Joining.h"
#include "warp/NeedlessAccesses.h"
#include "llvm/Support/JSON.h"
#include <set>

namespace warplint {

void dumpInstructions(const KernelModel &Model, llvm::StringRef Unit,
                      Locator &Places, llvm::raw_ostream &Out) {
  std::set<std::tuple<Location, std::string, int64_t>> Made;
  Joining &Joined = joiningOf(Model);
  for (const Access &A : Model.Accesses)
    if (A.Target && Model.isLive(A) && !A.isIn(Space::Local) &&
        !isNeedless(A, Model))
      Made.emplace(Places.locate(innermostLocation(A.At)),
                   (nameOf(A.Target->In) + " " + nameOf(A.Kind)).str(),
                   Joined.widthOf(A));
  const Workload &Counts = workloadOf(Model, configurations(Model).front());
  for (const WideOperation &W : Counts.Wide)
    Made.emplace(Places.locate(W.Written->getBeginLoc()), "fp64", 0);
  for (const Work *W : divisionsOf(Model))
    Made.emplace(Places.locate(innermostLocation(W->At)), "division", 0);

  llvm::json::OStream J(Out);
  auto Place = [&](const Location &At) {
    J.attribute("file", asUtf8(At.File));
    J.attribute("line", At.Line);
  };
  J.object([&] {
    J.attribute("name", Model.Kernel->getNameAsString());
    J.attribute("unit", asUtf8(Unit));
    Place(Places.locate(Model.Kernel->getLocation()));
    J.attribute("has_frame", !Counts.LocalArrays.empty());
    J.attributeArray("instructions", [&] {
      for (const auto &[At, What, Bytes] : Made) {
        J.objectBegin();
        Place(At);
        J.attribute("does", What);
        if (Bytes)
          J.attribute("bytes", Bytes);
        J.objectEnd();
      }
    });
  });
}

} // namespace warplint
