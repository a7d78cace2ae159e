// The `<<<>>>` of a kernel, for the edits that change its grid or block.

#ifndef WARPLINT_REWRITE_LAUNCHSITES_H
#define WARPLINT_REWRITE_LAUNCHSITES_H

#include "ast/SourceQueries.h"
#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "clang/AST/ExprCXX.h"

namespace warplint {

class LaunchSite {
public:
  enum Part : uint8_t { Grid, Block };

  LaunchSite(const clang::CUDAKernelCallExpr &Call, const KernelModel &Model)
      : Call(Call), Model(Model) {}

  /// The side, if it is the same whenever and however this is built and run.
  std::optional<int64_t> fixedSide(Part Of, unsigned Axis,
                                   WrittenCode &Code) const;

  /// Whether its y and z are always 1.
  bool isFlat(Part Of, WrittenCode &Code) const {
    return fixedSide(Of, 1, Code) == 1 && fixedSide(Of, 2, Code) == 1;
  }
  /// Proves that of its grid and its block.
  void requireFlat(WrittenCode &Code, Proof &Holds) const {
    Holds.require(isFlat(Grid, Code) && isFlat(Block, Code), Call.getBeginLoc(),
                  "this launch is not flat");
  }

  void requireNoDynamicShared(WrittenCode &Code, Proof &Holds) const {
    Holds.require(integerConstant(*chevronArguments(Call)[2], Code.Context) ==
                      0,
                  Call.getBeginLoc(), "this launch adds shared memory");
  }

  /// The text of each side. An empty one is 1.
  std::array<std::string, 3> sides(Part Of, Editor &Edits,
                                   bool AsFactors = true) const;
  void setSides(Part Of, std::array<std::string, 3> Sides, Editor &Edits) const;

  const clang::CUDAKernelCallExpr &Call;

private:
  const clang::Expr &argument(Part Of) const {
    return *chevronArguments(Call)[Of];
  }

  const KernelModel &Model;
};

/// That of \p L, if it can be edited.
std::optional<LaunchSite> siteOf(const Launch &L, const KernelModel &Model,
                                 Proof &Holds);

/// Each once. Proves that the unit uses the kernel in no other way.
std::vector<LaunchSite> allLaunchSites(const KernelModel &Model,
                                       WrittenCode &Code, Proof &Holds);

} // namespace warplint

#endif
