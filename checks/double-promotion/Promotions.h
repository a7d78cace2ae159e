// Arithmetic that goes from `float` to `float` by way of `double`.

#ifndef WARPLINT_CHECKS_DOUBLE_PROMOTION_PROMOTIONS_H
#define WARPLINT_CHECKS_DOUBLE_PROMOTION_PROMOTIONS_H

#include "model/KernelModel.h"

namespace clang {
class CallExpr;
class FloatingLiteral;
} // namespace clang

namespace warplint {

struct Promotion {
  Point At;
  /// The `double` literals that cause it, in the order of the text.
  std::vector<const clang::FloatingLiteral *> Literals;
  /// The first function that is called in its `double` form, if any.
  const clang::FunctionDecl *Function = nullptr;
  /// The calls of `pow` whose exponent is an integer, or a small whole number.
  std::vector<const clang::CallExpr *> Powers;
  /// It would be all `float` if Literals and Powers were.
  bool Mechanical = true;
  /// It ends in a comparison, and not in a `float`.
  bool Compares = false;
  /// What it costs, in conversions or their equivalent.
  int64_t Conversions = 0;

  /// The same for all promotions in one pass of the innermost loop that repeats
  /// it, or of the kernel, and that pass's per-thread global accesses.
  int64_t PassConversions = 0, PassAccesses = 0;
};

/// Leaves out what nvcc narrows again, and anything with an explicit cast or a
/// `double` variable in it.
std::vector<Promotion> findPromotions(const KernelModel &Model);

} // namespace warplint

#endif
