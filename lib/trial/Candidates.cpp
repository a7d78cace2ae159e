#include "trial/Candidates.h"
#include "apply/Rewrite.h"
#include "gate/Git.h"
#include "project/Includes.h"
#include "record/KernelNames.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

bool Candidate::mayChange(const Outline &In, const Signature &Kernel) const {
  return Units.count(In.Unit) &&
         (!For || is_contained(For->Kernels, plainKernelName(Kernel.Name)) ||
          is_contained(Kernel.Functions, For->Function));
}

static std::vector<StringSet<>> filesOf(ArrayRef<Job> Jobs) {
  IncludeScanner Scanner;
  std::vector<StringSet<>> Read(Jobs.size());
  for (const auto &[Unit, Files] : zip(Jobs, Read))
    if (!isPython(Unit.File)) {
      Files = Scanner.closure(Unit);
      Files.insert(Unit.File);
    }
  return Read;
}

static std::set<size_t> unitsReading(const Overlay &Edited,
                                     ArrayRef<StringSet<>> Read) {
  std::set<size_t> Units;
  for (const auto &[I, Files] : enumerate(Read))
    for (const std::string &Path : make_first_range(Edited.Texts))
      if (Files.contains(Path))
        Units.insert(I);
  return Units;
}

Expected<std::vector<Candidate>> candidatesIn(const Report &R,
                                              ArrayRef<Job> Jobs) {
  const std::vector<StringSet<>> Read = filesOf(Jobs);
  std::vector<Candidate> Result;
  for (const Finding &F : R.Findings) {
    if (!F.Repair.Edits || F.Basis.Does >= Harm::Wrong)
      continue;
    Finding Copy = F;
    Expected<Rewrites> Planned = planRewrites(&Copy);
    if (!Planned)
      return Planned.takeError();
    Candidate &C = Result.emplace_back();
    C.Description = F.Repair.Description;
    C.For = &F;
    for (const auto &[Path, Change] : *Planned)
      C.Texts.Texts[Path] = Change.after();
    C.Units = unitsReading(C.Texts, Read);
  }
  return Result;
}

/// git applies it to copies. \p Strip is its -p.
static Expected<Overlay> applied(const std::string &Patch, StringRef Root,
                                 StringRef Strip) {
  Expected<TemporaryFolder> Scratch = TemporaryFolder::make();
  if (!Scratch)
    return Scratch.takeError();
  // No repository above the folder must bear on it.
  auto Apply = [&](StringRef Mode, StringRef Option) {
    return git(Scratch->path(),
               {"--git-dir=none", "apply", Strip, Mode, Option, Patch});
  };
  Expected<std::string> Listing = Apply("--numstat", "-z");
  if (!Listing)
    return Listing.takeError();
  Arguments Names;
  for (const StringRef Entry : split(StringRef(*Listing).rtrim('\0'), '\0'))
    Names.emplace_back(Entry.split('\t').second.split('\t').second);
  for (const std::string &Name : Names) {
    const std::string Copy = absolutePath(Name, Scratch->path());
    if (Name.empty() || !isBelow(Copy, Scratch->path()))
      return createStringError("it names '" + Name + "'");
    (void)sys::fs::create_directories(sys::path::parent_path(Copy));
    // The patch may be what creates it.
    if (const std::string From = absolutePath(Name, Root);
        sys::fs::exists(From))
      if (const std::error_code Failure = sys::fs::copy_file(From, Copy))
        return createFileError(From, Failure);
  }
  if (Error Failure =
          Apply("--ignore-whitespace", "--whitespace=nowarn").takeError())
    return std::move(Failure);
  Overlay Result;
  for (const std::string &Name : Names)
    Result.Texts[canonicalPath(Name, Root)] =
        expectedToOptional(readText(absolutePath(Name, Scratch->path())));
  return Result;
}

Expected<Candidate> candidateFromPatch(StringRef Path, ArrayRef<Job> Jobs) {
  auto Wrong = [&](const Twine &Why) {
    return createStringError("cannot use the patch '" + Path + "': " + Why);
  };
  if (Error Failure = readText(Path).takeError())
    return Wrong(toString(std::move(Failure)));
  // Its paths are from here, or as `git diff` has them, from a folder above.
  Candidate C;
  std::string FirstFailure;
  for (const std::string &Root : foldersAbove(canonicalPath(".") + "/."))
    for (const StringRef Strip : {"-p1", "-p0"})
      if (C.Texts.empty())
        if (Error Failure =
                applied(canonicalPath(Path), Root, Strip).moveInto(C.Texts)) {
          const std::string Why = toString(std::move(Failure));
          FirstFailure = FirstFailure.empty() ? Why : FirstFailure;
        }
  if (C.Texts.empty())
    return Wrong(FirstFailure);

  const std::vector<StringSet<>> Read = filesOf(Jobs);
  for (const auto &[File, Text] : C.Texts.Texts)
    if (sys::fs::exists(File) &&
        unitsReading({{{File, Text}}, {}}, Read).empty())
      return Wrong("it changes '" + File +
                   "', which no CUDA unit of this run reads; a trial follows "
                   "only kernels and their launches' sizes");
  C.Description = sys::path::filename(Path);
  C.Units = unitsReading(C.Texts, Read);
  return C;
}

} // namespace warplint
