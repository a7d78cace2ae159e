#include "core/Options.h"
#include "core/OutputFile.h"
#include "test/Fixtures.h"

#include <fstream>

using namespace warplint::validate;

namespace {

using Strings = std::vector<std::string>;

std::string parseError(const Strings &Arguments) {
  return usageError([&] { parseOptions(Arguments); });
}

TEST(Options, TakeValuesInBothSpellings) {
  const Options Parsed =
      parseOptions({"--check", "cuda-a", "a/*", "--check=cuda-b", "--json", "-",
                    "--size=64", "--sweeps", "--no-counters"});
  EXPECT_EQ(Parsed.Wanted.Checks, (Strings{"cuda-a", "cuda-b"}));
  EXPECT_EQ(Parsed.Wanted.Names, Strings{"a/*"});
  EXPECT_EQ(Parsed.JsonPath, "-");
  EXPECT_EQ(Parsed.DataBytes, 64 * MiB);
  EXPECT_TRUE(Parsed.Wanted.WithSweeps);
  EXPECT_FALSE(Parsed.Counters);
}

TEST(Options, NameWhatIsWrong) {
  EXPECT_TRUE(has(parseError({"--fast"}), "unknown option '--fast'"));
  EXPECT_TRUE(has(parseError({"--list=yes"}), "unknown option"));
  EXPECT_TRUE(has(parseError({"--json"}), "--json needs a value"));
  EXPECT_TRUE(has(parseError({"--json", "--list"}), "--json needs a value"));
  EXPECT_TRUE(has(parseError({"--verify-only", "--json=a"}), "does not go"));
  for (const char *Size :
       {"0", "-1", "1.5", "1G", "4097", "99999999999999999999"})
    EXPECT_TRUE(has(parseError({"--size", Size}), "from 1 to 4096"));
}

TEST(DataSize, ExceedsTheCacheAndFitsTheFreeMemory) {
  Machine Host;
  Host.FreeBytes = 80000 * MiB;
  Host.L2Bytes = 50 * MiB;
  EXPECT_EQ(chooseDataBytes({}, Host), 400 * MiB);
  Host.L2Bytes = 4 * MiB;
  EXPECT_EQ(chooseDataBytes({}, Host), 256 * MiB);
  Host.FreeBytes = 400 * MiB;
  EXPECT_EQ(chooseDataBytes({}, Host), 100 * MiB);
  EXPECT_EQ(chooseDataBytes(parseOptions({"--size=2"}), Host), 2 * MiB);
  EXPECT_TRUE(has(
      usageError([&] { chooseDataBytes(parseOptions({"--size=101"}), Host); }),
      "use 100 or less"));
}

Strings selected(const Strings &Arguments) {
  const std::vector<Experiment> All = {
      aSweep(), aCase("/src/cases/b/z.cu", Tier::Default, "cuda-b"),
      aCase("/src/cases/a/x.cu", Tier::Pedantic), aCase("/src/cases/a/y.cu")};
  Strings Names;
  for (const Experiment &Entry : select(All, parseOptions(Arguments).Wanted))
    Names.push_back(Entry.Name);
  return Names;
}

TEST(Selection, FiltersAndSorts) {
  EXPECT_EQ(selected({}), (Strings{"a/y", "a/x", "b/z"}));
  EXPECT_EQ(selected({"--check=cuda-b"}), Strings{"b/z"});
  EXPECT_EQ(selected({"*x", "b/z", "a/x"}), (Strings{"a/x", "b/z"}));
}

TEST(Selection, TakesSweepsOnlyOnRequest) {
  EXPECT_EQ(selected({"*"}), selected({}));
  EXPECT_EQ(selected({"--sweeps"}).back(), "sweep/size");
  EXPECT_EQ(selected({"sweep/size"}), Strings{"sweep/size"});
  EXPECT_EQ(selected({"sweep/*"}), Strings{"sweep/size"});
}

TEST(Selection, RejectsWhatMatchesNothing) {
  EXPECT_TRUE(has(usageError([] { selected({"--check=a"}); }),
                  "the checks are: cuda-a cuda-b"));
  EXPECT_TRUE(has(usageError([] { selected({"a/x", "a/q"}); }), "'a/q'"));
  EXPECT_TRUE(has(usageError([] { selected({"a/x", "--check=cuda-b"}); }),
                  "in the chosen checks"));
}

using Output = WithFolder;

std::string firstLine(const std::filesystem::path &Path) {
  std::string Line;
  std::getline(std::ifstream(Path), Line);
  return Line;
}

TEST_F(Output, KeepsTheOldFileUntilReplacedAndFollowsLinks) {
  std::ofstream(Folder / "real") << "old";
  std::filesystem::create_symlink("real", Folder / "link");
  const OutputFile File(Folder / "link");
  EXPECT_EQ(firstLine(Folder / "real"), "old");
  File.replace("new");
  EXPECT_EQ(firstLine(Folder / "real"), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(Folder), {}), 2);
}

TEST_F(Output, RefusesAnUnwritablePathBeforeTheRun) {
  std::ofstream(Folder / "file") << "old";
  auto Refusal = [](const std::string &Path) {
    return usageError([&] { const OutputFile File(Path); });
  };
  EXPECT_TRUE(has(Refusal(Folder), "not a regular file"));
  EXPECT_TRUE(has(Refusal(Folder / "none/a"), "No such file"));
  EXPECT_TRUE(has(Refusal(Folder / "file/a"), "Not a directory"));
}

TEST_F(Output, ReportsAFailedWrite) {
  const OutputFile File(Folder / "a");
  std::filesystem::remove(Folder);
  EXPECT_THROW(File.replace("new"), Error);
}

} // namespace
