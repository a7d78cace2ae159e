// The verifier accepts a model as it is built, and names what is broken in one.

#include "model/Verifier.h"
#include "test/unit/ParsedKernel.h"
#include "gtest/gtest.h"

using namespace warplint;

static std::string verdictAfter(void (*Damage)(KernelModel &)) {
  const ParsedKernel Parsed(
      "out[0] = 0; for (int i = 0; i < n; ++i) out[i] = 1;");
  Damage(Parsed.model());
  std::string Said;
  llvm::raw_string_ostream Out(Said);
  return isWellFormed(Parsed.model(), Out) ? "well formed"
                                           : Said.substr(Said.find(": ") + 2);
}

TEST(Verifier, NamesTheInvariantThatFails) {
  EXPECT_EQ(verdictAfter([](KernelModel &) {}), "well formed");
  EXPECT_EQ(verdictAfter([](KernelModel &M) {
              std::swap(M.Accesses[0], M.Accesses[1]);
            }),
            "lists are in program order\n");
  EXPECT_EQ(verdictAfter(
                [](KernelModel &M) { M.Accesses[0].At.InLoop = M.Loops[0]; }),
            "a point lies within its loop\n");
  EXPECT_EQ(
      verdictAfter([](KernelModel &M) { M.Accesses[0].Target = nullptr; }),
      "an access's target is what its address points into\n");
}
