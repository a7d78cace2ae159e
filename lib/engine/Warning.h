// What a rule says of one access, array or call. It points into the kernel's
// model, and lives only as long as that does. The Collector makes a Finding of
// it.

#ifndef WARPLINT_ENGINE_WARNING_H
#define WARPLINT_ENGINE_WARNING_H

#include "cost/Remedy.h"
#include "finding/Finding.h"
#include "rewrite/Repair.h"
#include "clang/AST/Decl.h"

namespace warplint {

struct Warning {
  struct Note {
    clang::SourceLocation Location;
    std::string Message;
  };

  /// One piece of advice. Pricing chooses among them.
  struct Alternative {
    /// Missing if the model cannot follow it.
    std::optional<Remedy> Change;
    std::vector<Note> Advice;
    /// Callers may depend on the layout, so this is the last resort.
    bool ChangesLayout = false;
    /// One edit to the kernel serves every warning that has this advice.
    bool KernelWide = false;
    /// If several of a kernel's warnings take this advice, it is given once.
    bool JoinsAlike = false;
    /// The layout that it changes is that of a caller's buffer.
    bool OthersDepend = false;
    /// Makes its edit. It is called only if this advice may be chosen.
    std::function<SharedRepair()> Edit = nullptr;
    mutable std::optional<bool> EditStands = std::nullopt;

    bool hasEdit() const {
      if (!EditStands)
        EditStands = Edit && !Edit()->Edits.empty();
      return *EditStands;
    }
  };

  /// The variable or buffer at fault, and the function that it belongs to.
  /// With Identity they name the cause: warnings that agree in all are one.
  std::string Subject;
  const clang::FunctionDecl *Function = nullptr;
  /// Tells apart subjects of one name. Invalid for a kernel's buffer.
  clang::SourceLocation Identity;
  const clang::FunctionDecl *Kernel = nullptr;
  /// The kernel, or the lambda or functor in it.
  const clang::FunctionDecl *Instance = nullptr;

  clang::SourceLocation Location;
  std::string Message;
  std::vector<Note> Facts, Guesses;
  /// The template, if it shows only under arguments that were guessed.
  clang::SourceLocation Tried;
  /// Every access that it covers.
  std::vector<clang::SourceLocation> Sites;
  /// Each site adds to its cost, so their number is a figure too.
  bool CountsSites = false;
  Figures Size;
  Prediction Request;
  Grounds Basis;
  /// The loop that it blames, and the rule whose warning in that loop says more
  /// of the same cause.
  const Loop *InLoop = nullptr;
  llvm::StringRef YieldsTo;

  /// The simplest first.
  std::vector<Alternative> Alternatives;
  /// The launch under which it was found, if that matters.
  std::optional<Configuration> Config;
  SharedRepair Repair;
  /// See Finding::AlsoSuit.
  std::vector<SharedRepair> AlsoSuit;
  /// Warnings of one function that agree in this are one finding.
  std::optional<std::pair<clang::SourceLocation, Remedy::Kind>> Edit;

  /// Pricing fills these in.
  Suggestion Advised, OtherLayout;
  /// Of its own code alone, where the gain may be that of a joint edit.
  Exposure Runs;
  RecordMatch InRecord;

  void note(clang::SourceLocation At, std::string Text) {
    Facts.push_back({At, std::move(Text)});
  }
  /// States what the source does not tell, and the warning rests on.
  void guess(std::string Text) {
    Guesses.push_back({Location, std::move(Text)});
  }
  Alternative &advise(clang::SourceLocation At, std::string Text,
                      std::optional<Remedy> Change) {
    return Alternatives.emplace_back(
        Alternative{std::move(Change), {{At, std::move(Text)}}});
  }

  using Cause =
      std::tuple<std::string, clang::SourceLocation, clang::SourceLocation>;
  Cause cause() const { return {Subject, Function->getLocation(), Identity}; }
};

} // namespace warplint

#endif
