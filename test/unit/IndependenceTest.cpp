// Which loops' trips can run in any order.

#include "prove/Independence.h"
#include "test/unit/ParsedKernel.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <random>

using namespace warplint;

namespace {

bool isIndependent(const std::string &Body, const std::string &Bound = "n") {
  const ParsedKernel Parsed(
      "float s = 0, m = 0; int c = 0, at = 0; for (int i = 0; i < " + Bound +
      "; ++i) { const float v = in[t * n + i]; " + Body +
      " } keys[t] = s + m + c + at;");
  EXPECT_TRUE(Parsed.compiles()) << Body;
  return !proveIndependent(*Parsed.model().Loops.front(), Parsed.model())
              .refusal();
}

TEST(Independence, AcceptsOneOperator) {
  for (const char *Body :
       {"s += v;", "s = v + s - v * v;", "s *= v;", "s = fmaf(v, v, s);",
        "m = fmaxf(v, m);", "if (v > 0) s += v; else s -= 1;",
        "if (v > m) m = v;", "m = m < v ? m : v;", "if (in[i] >= m) m = in[i];",
        "if (v > 1 && v > m) m = v;", "if (v > m) { m = v; at = i; }",
        "if ((int)v < c) { c = v; at = i; }", "c ^= (int)v; s += v;",
        "if (v < 0) c = 1;", "c += v > 0;",
        "for (int j = 0; j < n; ++j) s += v * in[j];", "out[t] += v;",
        "if (v < 9 && v > m) { m = v; at = i; }"})
    EXPECT_TRUE(isIndependent(Body)) << Body;
}

TEST(Independence, RefusesAnOrderedRecurrence) {
  for (const char *Body : {"s = v - s;",
                           "s = fmaxf(s + v, 0);",
                           "s = s * 0.5f + v;",
                           "s = fmaf(s, v, 1);",
                           "s = s + s + v;",
                           "s += v; m += s;",
                           "if (s < 9) s += v;",
                           "if (v < 0) s = 0; else s += v;",
                           "if (v > 0) at = i;",
                           "if (v > 0) c = 1; else if (v < 0) c = 2;",
                           "if (v > m) m = 2 * v;",
                           "if (v > m) m = v; else at = i;",
                           "if (v > m) { m = v; ++c; }",
                           "c = (c ^ (int)v) + 1;",
                           "s += v; out[t * n + i] = s;",
                           "c += (int)v; s += in[c];",
                           "if (v < 0) break; s += v;",
                           "for (int j = 0; j < n; ++j) s = in[j] - s;",
                           "for (int j = 0; j < n; ++j) m += s += v;",
                           "out[t] = v - out[t];",
                           "out[t] = v;",
                           "if (v > m) at = i; if (v < 9) m = fmaxf(m, v);",
                           "unseen(&s); s = s * 0.5f + v;",
                           "unseen(out + t);"})
    EXPECT_FALSE(isIndependent(Body)) << Body;
}

TEST(Independence, ComparesAddressesUnderTheirGuards) {
  for (const char *Body :
       {"out[t * n + i] *= v;", "out[i * n + t] = v;", "out[(int)v] = i;",
        "if (v < 0) out[t] = 1;", "out[i * n + t] += v;",
        "out[t * n + i] = out[t * n + n + i];",
        "if (i < 4) out[i] = out[i + 4];"})
    EXPECT_TRUE(isIndependent(Body)) << Body;
  for (const char *Body :
       {"out[i + 1] = out[i] + v;", "out[(int)v] += 1;",
        "out[t * n + i / 4] = v;", "out[i] = v; out[i + 1] = -v;",
        "if (v > 0) out[t] = 1; else out[t] = 0;",
        "out[i / 2] = v - out[i / 2];",
        "out[t * n + i] = out[t * n + n + i - 1];",
        "if (i < 5) out[i] = out[i + 4];",
        "for (int j = 0; j < 3; ++j) out[i + j] = v - out[i + j];"})
    EXPECT_FALSE(isIndependent(Body)) << Body;
}

TEST(Independence, NeverMissesWhatABruteForceSearchFinds) {
  std::mt19937 Dice(1); // NOLINT(bugprone-random-generator-seed)
  auto Draw = [&](int Most) {
    return static_cast<int>(Dice() % (2 * Most + 1)) - Most;
  };
  unsigned Free = 0, Proved = 0;
  for (int Case = 0; Case < 200; ++Case) {
    const int A = Draw(3), B = Draw(12), C = Draw(3), D = Draw(12),
              From = Draw(3) + 3, Trips = Draw(3) + 6;
    bool Meet = false;
    for (int I = From; I < Trips; ++I)
      for (int J = From; J < Trips; ++J)
        Meet |= I != J && (A * I + B == C * J + D || A * I == A * J);
    const std::string Body = llvm::formatv(
        "if (i >= {4}) out[{0} * i + {1}] = v - out[{2} * i + {3}];", A, B, C,
        D, From);
    const bool Claimed = isIndependent(Body, std::to_string(Trips));
    EXPECT_FALSE(Meet && Claimed) << Body << " in " << Trips;
    Free += !Meet;
    Proved += Claimed;
  }
  EXPECT_GT(Proved * 2, Free);
}

} // namespace
