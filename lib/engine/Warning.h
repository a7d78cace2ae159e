// What a check has to say about one cause.

#ifndef WARPLINT_ENGINE_WARNING_H
#define WARPLINT_ENGINE_WARNING_H

#include "cost/Executions.h"
#include "cost/Time.h"
#include "rewrite/Proof.h"
#include "warp/WarpCost.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/Diagnostic.h"
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warplint {

struct Warning {
  struct Note {
    clang::SourceLocation Location;
    std::string Message;
  };

  /// One way out.
  struct Way {
    /// Missing if the model cannot follow it.
    std::optional<Remedy> Change;
    std::vector<Note> Advice;
    /// Callers may depend on the layout, so this is the last resort.
    bool ChangesLayout = false;
    /// One edit to the kernel serves every warning that has this way.
    bool KernelWide = false;
  };

  /// The way that was chosen, and what it should gain.
  struct Payoff {
    /// Zero if there is no estimate.
    double Gain = 0;
    /// Without the other fixes, if the gain needs some.
    std::optional<double> Alone;
    Remedy::Kind By = Remedy::Kind::Interleave;
    Time Before, After;
    const Gpu *On = nullptr;
    std::vector<std::string> Assumptions;
    /// The advice, and then the estimate.
    std::vector<Note> Notes;
    /// The share of the time as written that the other fixes leave.
    double Remaining = 1;
    /// The checks that those belong to.
    std::vector<std::string> Needs;
  };

  /// The variable or buffer at fault, and the function that it belongs to.
  /// With Identity they name the cause: warnings that agree in all are one.
  std::string Subject;
  const clang::FunctionDecl *Function = nullptr;
  /// Tells apart subjects of one name. Invalid for a kernel's buffer.
  clang::SourceLocation Identity;

  clang::SourceLocation Location;
  std::string Message;
  std::vector<Note> Notes;
  /// Every access that it covers.
  std::vector<clang::SourceLocation> Sites;
  /// What grows when it gets worse, such as "bytes". A baseline records these
  /// by name, so a name must keep its meaning.
  std::map<std::string, int64_t> Figures;
  /// The sites that add to its cost, each once. Their number is a figure too.
  std::set<clang::SourceLocation> Accesses;
  SharedRepair Repair;
  /// For the access that the message speaks of: what a warp asks for, and the
  /// sectors or wavefronts that this takes and could take.
  WarpRequest Request;
  unsigned Predicted = 0, Ideal = 0;
  bool Stores = false;
  /// A rule sets it by its thresholds. Pricing copies that to Minor, and then
  /// lets the gain decide.
  bool Pedantic = false, Minor = false;
  /// Why it is pedantic whatever the gain.
  std::string Doubt;
  /// It costs more than time, so no gain is too small.
  bool Stands = false;
  /// Whether another MinGain could change Pedantic, and Minor then still
  /// counts.
  bool GainDecides = false, ThresholdsDecide = false;
  /// The rule that says more of the same cause. Its own, if it does not
  /// matter beside the rest of its kernel. Only an Observer gets such a
  /// warning, as it may turn that rule off later, or compare two revisions.
  llvm::StringRef ExplainedBy;

  /// The simplest first. Like Config, valid only while its kernel's model is.
  std::vector<Way> Ways;
  /// The launch under which it was found, if that matters.
  std::optional<Configuration> Config;
  /// Warnings of one rule and function that agree in this are one finding.
  std::optional<std::pair<clang::SourceLocation, Remedy::Kind>> Edit;
  Payoff Pays;
  /// Of its own code alone, where Pays may be that of a joint edit.
  Executions Runs;
  /// Of a finding that joins several, each as it would be alone.
  std::vector<Warning> Parts;
  /// The template, if it shows only under arguments that were guessed.
  clang::SourceLocation Tried;
  /// Where it stands and what it is about, to baselines that know no launchers.
  std::pair<clang::SourceLocation, std::string> Former;
  /// The loop that it blames. Valid only while its kernel's model is.
  const Loop *InLoop = nullptr;
  /// The rule whose warning in that loop says more of the same cause.
  llvm::StringRef YieldsTo;
  /// The first kernel that has it.
  const clang::FunctionDecl *Kernel = nullptr;
  /// That, or the lambda or functor in it; and all instantiations that have it.
  const clang::FunctionDecl *Instance = nullptr;
  std::set<const clang::FunctionDecl *> Instances;
  /// The names of all kernels that do.
  std::set<std::string> Kernels;

  void note(clang::SourceLocation At, std::string Text) {
    Notes.push_back({At, std::move(Text)});
  }
  Way &advise(clang::SourceLocation At, std::string Text,
              std::optional<Remedy> Change) {
    return Ways.emplace_back(Way{std::move(Change), {{At, std::move(Text)}}});
  }

  /// Of the warnings with one cause, the least speaks for all.
  std::pair<bool, bool> rank() const { return {Minor, !Doubt.empty()}; }

  /// A fix pays if it does in any kernel.
  void keepBetterPayoff(const Warning &Other) {
    auto Worth = [](const Warning &W) {
      return std::tuple(!W.Pedantic, W.Doubt.empty(), W.Pays.Gain);
    };
    if (Worth(Other) > Worth(*this))
      std::tie(Pedantic, Doubt, Pays, Edit, GainDecides) =
          std::tie(Other.Pedantic, Other.Doubt, Other.Pays, Other.Edit,
                   Other.GainDecides);
  }

  using Cause =
      std::tuple<std::string, clang::SourceLocation, clang::SourceLocation>;
  Cause cause() const { return {Subject, Function->getLocation(), Identity}; }
};

} // namespace warplint

#endif
