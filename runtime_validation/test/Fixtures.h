// Inputs that several tests share.

#ifndef WARPLINT_VALIDATION_TEST_FIXTURES_H
#define WARPLINT_VALIDATION_TEST_FIXTURES_H

#include "core/Error.h"
#include "core/Results.h"

#include <filesystem>
#include <gtest/gtest.h>

namespace warplint::validate {

inline Experiment aCase(const char *File, Tier Level = Tier::Default,
                        const char *Check = "cuda-a") {
  return makeCase(File, false, Check, Level, "slow", "fast", nullptr);
}

inline Experiment aSweep() {
  return makeSweep("/src/sweeps/Sizes.cu", "cuda-a", "size", "slow", "fast",
                   "bytes", {{"8", nullptr}, {"16", nullptr}});
}

inline Comparison timed(Estimate Ratio) {
  Comparison Measured;
  Measured.Ratio = Ratio;
  return Measured;
}

inline Comparison wrong() {
  Comparison Measured = timed({5, 5, 5});
  Measured.Mismatch = "left 3 elements unwritten";
  return Measured;
}

inline testing::AssertionResult has(const std::string &Text,
                                    const std::string &Part) {
  return testing::AssertionResult(Text.find(Part) != std::string::npos)
         << "looked for '" << Part << "' in:\n"
         << Text;
}

/// The message of the usage error that \p Action throws.
template <class F> std::string usageError(F Action) {
  try {
    Action();
  } catch (const Error &Failure) {
    EXPECT_EQ(Failure.status(), ExitStatus::Usage);
    return Failure.what();
  }
  return "no error";
}

class WithFolder : public testing::Test {
protected:
  void SetUp() override {
    std::string Name = testing::TempDir() + "warplint-XXXXXX";
    ASSERT_NE(mkdtemp(Name.data()), nullptr);
    Folder = Name;
  }
  void TearDown() override { std::filesystem::remove_all(Folder); }

  std::filesystem::path Folder;
};

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_TEST_FIXTURES_H
