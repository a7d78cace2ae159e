// nvcc seeks a quoted header beside the file that includes it, so no flag can
// replace one. The unit is compiled in a mirror of the file system instead. The
// folders that hold its files are real there, and their entries are links, but
// for the edited ones.

#include "trial/Building.h"
#include "frontend/Compile.h"
#include "project/Includes.h"
#include "support/Paths.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace warplint {

/// An older architecture's PTX is compiled for this GPU, as the driver does.
static void retarget(Translation &Command, unsigned Architecture) {
  const auto Flag = find_if(
      Command.Nvcc, [](StringRef W) { return W.starts_with("-arch=sm_"); });
  if (Flag == Command.Nvcc.end())
    return;
  unsigned Named = 0;
  StringRef(*Flag).split('_').second.consumeInteger(10, Named);
  const std::string Real = "sm_" + utostr(Architecture);
  if (Named > Architecture || !Command.NamesArchitecture) {
    *Flag = "-arch=" + Real;
  } else if (Named < Architecture) {
    *Flag = "-arch=compute_" + utostr(Named);
    Command.Nvcc.push_back("-code=" + Real);
  }
}

static Error makeMirror(const std::set<std::string> &Folders,
                        const Overlay &Edited, const std::string &Root) {
  for (const std::string &Folder : Folders) {
    if (const std::error_code Failure =
            sys::fs::create_directories(Root + Folder))
      return createFileError(Root + Folder, Failure);
    for (const std::string &Entry : entriesOf(Folder)) {
      const std::string Real = canonicalPath(Entry);
      const bool IsMirrored = Folders.count(Real) || Edited.Texts.count(Real);
      if (!IsMirrored || Real != Entry)
        (void)sys::fs::create_link(IsMirrored ? Root + Real : Entry,
                                   Root + Entry);
    }
  }
  for (const auto &[Path, Text] : Edited.Texts)
    if (Text)
      if (Error Failure = writeText(Root + Path, *Text))
        return Failure;
  return Error::success();
}

Expected<std::string> buildCubin(const Job &Unit, const Overlay &Edited,
                                 unsigned Architecture, unsigned Seconds) {
  Job Own = Unit;
  retarget(Own.Command, Architecture);
  Expected<TemporaryFolder> Mirror = TemporaryFolder::make();
  if (!Mirror)
    return Mirror.takeError();
  if (!Edited.empty()) {
    std::set<std::string> Folders;
    StringSet<> Files = IncludeScanner().closure(Unit);
    Files.insert_range(make_first_range(Edited.Texts));
    Files.insert_range(std::array{Unit.File, Unit.source()});
    for (const StringRef File : Files.keys())
      for (std::string &Folder : foldersAbove(File))
        Folders.insert(std::move(Folder));
    if (Error Failure = makeMirror(Folders, Edited, Mirror->path()))
      return std::move(Failure);
    for (std::string &Word : drop_begin(Own.Command.Nvcc)) {
      const size_t Start = StringRef(Word).starts_with("-I") ? 2 : 0;
      if (const std::string Real = canonicalPath(Word.substr(Start));
          Word[Start] == '/' && (Folders.count(Real) || Files.contains(Real)))
        Word.replace(Start, std::string::npos, Mirror->path() + Real);
    }
    Own.Link = Mirror->path() + Unit.source();
  }
  Expected<Compilation> Made = compileDeviceCode(Own, Seconds);
  if (!Made)
    return createStringError(
        join(split(toString(Made.takeError()), Mirror->path()), ""));
  for (const std::string &Read : Made->Inputs)
    if (Edited.Texts.count(canonicalPath(Read)))
      return createStringError("nvcc reaches '" + canonicalPath(Read) +
                               "' by a path that the edit cannot replace");
  return std::move(Made->Cubin);
}

Expected<std::string> buildHelpers(const Job &Like, unsigned Architecture,
                                   unsigned Seconds) {
  Job Own = Like;
  Own.Link = dataPath("try/pages.cu");
  Own.Command.NamesArchitecture = false;
  Arguments &Line = Own.Command.Nvcc;
  if (!Line.empty())
    Line.erase(std::remove_if(Line.begin() + 1, Line.end(),
                              [](StringRef Word) {
                                return !Word.starts_with("-arch") &&
                                       !Word.starts_with("-ccbin");
                              }),
               Line.end());
  return buildCubin(Own, {}, Architecture, Seconds);
}

} // namespace warplint
