#include "llvm/Support/JSON.h"
#include "output/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

void printJson(const Report &R, const Sources &Files, raw_ostream &Out) {
  json::OStream J(Out, 2);
  auto Text = [&](StringRef Key, StringRef Value) {
    J.attribute(Key, asUtf8(Value));
  };
  auto Place = [&](const Location &At) {
    Text("file", Files.path(At.File));
    J.attribute("line", At.Line);
    J.attribute("column", At.Column);
  };
  auto Each = [&](StringRef Key, const auto &List, auto Members) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : List)
        J.object([&] { Members(Item); });
    });
  };

  auto Noted = [&](const Note &N) {
    Place(N.At);
    Text("message", N.Message);
  };
  auto Measured = [&](const Measurement &M) {
    Text("message", M.Text);
    J.attribute("ratio", M.Ratio);
    J.attribute("waste", M.Waste);
    if (M.Launches) {
      J.attribute("launches", M.Launches);
      J.attribute("kernel_ns", M.KernelNs);
      J.attribute("predicted_saving_ns", M.SavedNs);
    }
  };
  auto Real = [&](StringRef Key, double Number) {
    J.attributeBegin(Key);
    J.rawValue(formatv("{0:F2}", Number).str());
    J.attributeEnd();
  };
  auto Times = [&](const Estimate::Bound &U) {
    Real("before_us", U.Before);
    Real("after_us", U.After);
  };
  auto Estimated = [&](const Suggestion &S) {
    const Estimate &E = S.Pays;
    Text("remedy", S.Remedy);
    Text("advice", S.Advice.front().Message);
    Text("gpu", E.Gpu);
    J.attribute("rates_measured", E.GpuMeasured);
    if (E.Alone > 0)
      Real("gain_alone", E.Alone);
    if (E.IfSmall > 0)
      Real("gain_if_small", E.IfSmall);
    if (E.PlanEdits) {
      Real("plan_gain", E.OfPlan);
      J.attribute("plan_edits", E.PlanEdits);
    }
    Text("bound", E.bound(&Estimate::Bound::Before));
    Times(E.Total);
    if (E.Recorded > 0)
      Real("recorded_us", E.Recorded);
    Each("units", E.Bounds, [&](const Estimate::Bound &U) {
      Text("name", U.Name);
      Times(U);
    });
    J.attribute("assumptions", json::Array(E.Assumptions));
  };

  auto Share = [&](StringRef Key, double Part) {
    J.attributeBegin(Key);
    J.rawValue(formatv("{0:F5}", Part).str());
    J.attributeEnd();
  };
  auto Used = [&](Presence Is, ArrayRef<Usage> Entries) {
    static constexpr std::array Names = {"no-source", "never-ran", "stale",
                                         "stale", "ran"};
    auto Sum = [&](auto Member) {
      return sum_of(map_range(Entries, std::mem_fn(Member)));
    };
    Text("status", Names[static_cast<size_t>(Is)]);
    J.attribute("launches", Sum(&Usage::Launches));
    J.attribute("ns", Sum(&Usage::Nanoseconds));
    Share("share", Sum(&Usage::Share));
  };
  auto Tried = [&](const TriedEdit &Row) {
    Text("kernel", Row.Kernel);
    Text("edit", Row.Edit);
    if (Row.At.Line)
      Place(Row.At);
    if (!Row.Check.empty()) {
      Text("check", Row.Check);
      Text("fingerprint", Row.Fingerprint);
    }
    if (Row.Predicted > 0)
      Real("predicted_gain", Row.Predicted);
    if (Row.Measured > 0) {
      Real("measured_gain", Row.Measured);
      Times({"", Row.Took.Before / 1000, Row.Took.After / 1000});
      J.attribute("saved_ns", std::llround(Row.SavedNanoseconds));
      Share("saved_share", Row.SavedShare);
    }
    Text("verdict", join(split(nameOf(Row.Are), ' '), "-"));
    Text("reason", Row.reason());
    J.attribute("applied", Row.Applied);
  };

  J.object([&] {
    J.attribute("version", 1);
    Each("findings", R.Findings, [&](const Finding &F) {
      Text("check", F.Check);
      Place(F.At);
      Text("kernel", F.Kernel);
      J.attribute("kernels", json::Array(map_range(F.Kernels, asUtf8)));
      Text("message", messageOf(F));
      J.attribute("pedantic", F.isPedantic());
      if (!F.Basis.Doubt.empty())
        Text("doubt", F.Basis.Doubt);
      Text("function", F.Function);
      Text("subject", F.Subject);
      Text("fingerprint", F.Fingerprint);
      if (F.Warp.Ideal)
        J.attribute("predicted_ratio", F.Warp.ratio());
      if (F.gain() > 0) {
        Real("predicted_gain", F.gain());
        J.attributeObject("estimate", [&] { Estimated(F.Advised); });
      }
      if (F.InRecord.Is != Presence::NoRecord)
        J.attributeObject("record", [&] {
          Used(F.InRecord.Is, F.InRecord.Entries);
          Share("saved_share", F.savedShare());
        });
      if (!F.Parts.empty())
        Each("parts", F.Parts, [&](const Finding &Part) {
          Place(Part.At);
          Text("check", Part.Check);
          Text("subject", Part.Subject);
        });
      if (F.Measured) {
        Text("verdict", nameOf(F.Measured->Is));
        J.attributeObject("measured", [&] { Measured(*F.Measured); });
      }
      Each("sites", F.Sites, Place);
      Each("notes", notesOf(F), Noted);
      Each("guesses", F.Guesses, Noted);
      if (const Note &Why = F.Repair.Obstacle; !Why.Message.empty())
        J.attributeObject("fix_refused", [&] {
          Place(Why.At);
          Text("reason", Why.Message);
        });
      if (F.Repair.Edits)
        J.attributeObject("fix", [&] {
          Text("description", F.Repair.Description);
          J.attribute("safe", F.Repair.isSafe());
          Text("assumption", F.Repair.assumption());
          Each("edits", F.Repair.edits(), [&](const Edit &E) {
            Place(E.From);
            J.attribute("offset", E.Begin);
            J.attribute("length", E.End - E.Begin);
            Text("text", E.Text);
          });
        });
    });
    Each("files", R.Files, [&](const FileResult &F) {
      Text("file", Files.path(F.File));
      Text("status", nameOf(F.Outcome));
      if (F.Outcome != Status::Ok)
        Text("reason", F.reason());
      if (!F.NotCompiled.empty())
        Text("not_compiled", F.NotCompiled);
      if (!F.MissingHeaders.empty())
        Each("missing_headers", F.MissingHeaders, [&](const Note &N) {
          Place(N.At);
          Text("name", N.Message);
        });
      if (!F.Inferred.empty())
        J.attribute("inferred_flags",
                    llvm::json::Array(llvm::map_range(F.Inferred, asUtf8)));
      if (!F.NotSearched.empty())
        Each("not_checked_for_races",
             std::set(F.NotSearched.begin(), F.NotSearched.end()),
             [&](const Note &N) {
               Place(N.At);
               Text("reason", N.Message);
             });
      J.attribute("kernels", F.Kernels);
      J.attribute("kernels_skipped", F.KernelsSkipped);
      J.attribute("compiler_errors", F.Errors);
      J.attribute("accesses", F.Accesses);
      J.attribute("accesses_known", F.AccessesKnown);
      J.attribute("calls_without_body", F.CallsWithoutBody);
    });
    if (R.Unexplained)
      Each("unexplained", *R.Unexplained, [&](const CostlyLine &Line) {
        Place(Line.At);
        Text("kernel", Line.Kernel);
        Measured(Line.Measured);
      });
    if (!R.Recorded.empty())
      Each("recorded_kernels", R.Recorded, [&](const RecordedUse &K) {
        Text("name", K.Took.Name);
        if (K.At.Line)
          Place(K.At);
        Used(K.Is, K.Took);
        if (!K.Bound.empty())
          Text("bound", K.Bound);
      });
    if (R.Trials)
      Each("trials", *R.Trials, Tried);
    Each("uninstantiated_templates", R.UnusedTemplates, Place);
    Each("unanalysed_templates", R.unanalysedTemplates(), Place);
    Each("dropped_kernels", R.DroppedKernels, Place);
    Each("not_linted", R.NotLinted, [&](const Note &N) {
      Place(N.At);
      Text("reason", N.Message);
    });
  });
  Out << "\n";
}

} // namespace warplint
