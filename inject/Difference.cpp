#include "inject/Difference.h"
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace warplint::inject {

using wire::Element;

/// Terms cancel this far in few sums. More such errors are no rounding.
constexpr double OutlierError = 1e-2;
constexpr size_t ElementsPerOutlier = 1000;

static size_t widthOf(Element Is) {
  return Is == Element::Double  ? 8
         : Is == Element::Float ? 4
         : Is == Element::Other ? 1
                                : 2;
}

template <typename T> static T bitsAt(const char *Data) {
  T Value;
  std::memcpy(&Value, Data, sizeof Value);
  return Value;
}

static double valueAt(const char *Data, Element Is) {
  if (Is == Element::Double)
    return bitsAt<double>(Data);
  if (Is == Element::Float)
    return bitsAt<float>(Data);
  if (Is == Element::BFloat) {
    const std::array<char, 4> Widened = {0, 0, Data[0], Data[1]};
    return bitsAt<float>(Widened.data());
  }
  const auto Bits = bitsAt<uint16_t>(Data);
  const int Exponent = Bits >> 10 & 31, Fraction = Bits & 1023;
  const double Size = Exponent == 31 ? (Fraction ? NAN : INFINITY)
                      : Exponent ? std::ldexp(1024 + Fraction, Exponent - 25)
                                 : std::ldexp(Fraction, -24);
  return Bits >> 15 ? -Size : Size;
}

static double lowerQuartile(const PageContents &Page,
                            const std::vector<size_t> &Written, Element Is) {
  constexpr size_t Samples = 1024;
  std::vector<double> Sizes;
  // An odd step does not keep to one member of a record.
  for (size_t I = 0; I < Written.size(); I += Written.size() / Samples | 1)
    if (const double Value = valueAt(&Page.Expected[Written[I]], Is);
        std::isfinite(Value))
      Sizes.push_back(std::abs(Value));
  std::sort(Sizes.begin(), Sizes.end());
  return Sizes.empty() ? 0 : Sizes[(Sizes.size() - 1) / 4];
}

static double errorOf(const char *Expected, const char *Found, Element Is,
                      double LeastSize) {
  if (Is == Element::Other)
    return INFINITY;
  const double A = valueAt(Expected, Is), B = valueAt(Found, Is);
  if (A == B || (std::isnan(A) && std::isnan(B)))
    return 0;
  if (!std::isfinite(A) || !std::isfinite(B))
    return INFINITY;
  // The least error may round a 16-bit float to its neighbour.
  if (widthOf(Is) == 2 &&
      std::abs(bitsAt<uint16_t>(Expected) - bitsAt<uint16_t>(Found)) == 1)
    return 0;
  return std::abs(A - B) / std::max({std::abs(A), std::abs(B), LeastSize});
}

/// The bytes of \p Page from \p From up to \p To, which lie in \p In.
static Difference differenceIn(const PageContents &Page, size_t From, size_t To,
                               const Buffer &In) {
  Difference Result;
  if (std::memcmp(&Page.Expected[From], &Page.Found[From], To - From) == 0)
    return Result;
  const bool IsWhole =
      (Page.Begin + From - In.Begin) % widthOf(In.Holds) == 0 &&
      (To - From) % widthOf(In.Holds) == 0;
  const Element Is = IsWhole ? In.Holds : Element::Other;
  const size_t Width = widthOf(Is);
  auto Differs = [&](const std::vector<char> &Other, size_t At) {
    return std::memcmp(&Page.Expected[At], &Other[At], Width) != 0;
  };
  std::vector<size_t> Written;
  size_t Outliers = 0;
  for (size_t At = From; At < To; At += Width)
    if (Differs(Page.Before, At) || Differs(Page.Found, At)) {
      Written.push_back(At);
      Outliers +=
          Differs(Page.Found, At) &&
          errorOf(&Page.Expected[At], &Page.Found[At], Is, 0) > OutlierError;
    }
  const double Quartile =
      Is == Element::Other ? 0 : lowerQuartile(Page, Written, Is);
  const bool AreFew = Outliers <= (Written.size() + ElementsPerOutlier / 2) /
                                      ElementsPerOutlier;
  size_t Worst = 0;
  for (const size_t At : Written) {
    if (!Differs(Page.Found, At))
      continue;
    // What the original leaves alone may be the next tensor's integers.
    const bool MayBeInteger =
        Width >= 4 && !Differs(Page.Before, At) &&
        std::abs(valueAt(&Page.Expected[At], Is)) < FLT_MIN;
    auto ErrorAt = [&](double LeastSize) {
      return errorOf(&Page.Expected[At], &Page.Found[At], Is, LeastSize);
    };
    const double IfCancelled = ErrorAt(MayBeInteger ? 0 : Quartile);
    Result.ErrorIfCancelled = std::max(Result.ErrorIfCancelled, IfCancelled);
    if (const double Error = AreFew ? IfCancelled : ErrorAt(0);
        !Result.Any || Error > Result.Error) {
      Result.Any = true;
      Result.Error = Error;
      Worst = At;
    }
  }
  Result.Where =
      In.Name.empty()
          ? "memory that no argument points at"
          : (Is == Element::Other ? "byte " : "element ") +
                std::to_string((Page.Begin + Worst - In.Begin) / Width) +
                " of '" + In.Name + "'";
  return Result;
}

void Difference::add(const PageContents &Page,
                     const std::vector<Buffer> &Buffers) {
  const Address End = Page.Begin + Page.Found.size();
  Address Done = Page.Begin;
  auto Compare = [&](Address Until, const Buffer &In) {
    Until = std::min(Until, End);
    if (Until > Done)
      add(differenceIn(Page, Done - Page.Begin, Until - Page.Begin, In));
    Done = std::max(Done, Until);
  };
  for (const Buffer &B : Buffers) {
    Compare(B.Begin, {});
    Compare(B.End, B);
  }
  Compare(End, {});
}

void Difference::add(const Difference &Other) {
  const double IfCancelled = std::max(ErrorIfCancelled, Other.ErrorIfCancelled);
  if (Other.Any && (!Any || Other.Error > Error))
    *this = Other;
  ErrorIfCancelled = IfCancelled;
}

std::string errorText(double Error) {
  std::array<char, 32> Text = {};
  (void)std::snprintf(Text.data(), Text.size(), "%.0e", Error);
  return Text.data();
}

std::string Difference::describe() const {
  return Where + (std::isinf(Error) ? " differs"
                  : Error > 0       ? " differs by " + errorText(Error)
                                    : " differs in its last bit, or as zeros "
                                      "and NaNs may");
}

} // namespace warplint::inject
