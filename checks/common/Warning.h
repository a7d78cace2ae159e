// What a check has to say about one cause.

#ifndef WARPLINT_CHECKS_COMMON_WARNING_H
#define WARPLINT_CHECKS_COMMON_WARNING_H

#include "cost/WarpCost.h"
#include "clang/Basic/Diagnostic.h"
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct Warning {
  struct Note {
    clang::SourceLocation Location;
    std::string Message;
  };

  struct Fix {
    std::string Description;
    /// What must hold for results to stay the same; empty if they always do.
    std::string Assumption;
    std::vector<clang::FixItHint> Edits;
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
  std::optional<Fix> Repair;
  /// For the access that the message speaks of: what a warp asks for, and the
  /// sectors or wavefronts that this takes and could take.
  WarpRequest Request;
  unsigned Predicted = 0, Ideal = 0;
  bool Stores = false;
  /// Real, but measured as nearly free.
  bool Pedantic = false;
  /// Or else pedantic for this reason.
  std::string Doubt;
  /// The template, if it shows only under arguments that were guessed.
  clang::SourceLocation Tried;
  /// Where it stands and what it is about, to baselines that know no launchers.
  std::pair<clang::SourceLocation, std::string> Former;
  /// The loop that it blames. Valid only while its kernel's model is.
  const Loop *InLoop = nullptr;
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
};

/// Missing where the edit would not be mechanical.
using MaybeFix = std::optional<Warning::Fix>;

} // namespace warplint

#endif
