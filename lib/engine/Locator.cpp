#include "engine/Locator.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warplint {

/// Without template arguments, which differ between instantiations.
std::string plainName(const NamedDecl &D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&D);
  const auto *Outer =
      dyn_cast<NamedDecl>(D.getDeclContext()->getRedeclContext());
  const std::string Prefix = Outer ? plainName(*Outer) : "";
  const std::string Own = isa<CXXConstructorDecl>(D)   ? "(constructor)"
                          : Class && Class->isLambda() ? "(lambda)"
                                                       : D.getNameAsString();
  return Prefix + (Prefix.empty() || Own.empty() ? "" : "::") + Own;
}

const std::string &Locator::pathOf(FileID Id) {
  std::string &Path = Paths[Id];
  if (!Path.empty())
    return Path;
  llvm::vfs::FileSystem &Files =
      Sources.getFileManager().getVirtualFileSystem();
  SmallString<256> Name = Sources.getFileEntryRefForID(Id)->getName(), Real;
  (void)Files.makeAbsolute(Name);
  // In another revision, a link may lead elsewhere.
  Path = Files.getRealPath(Name, Real) ? canonicalPath(Name) : Real.str().str();
  Ids.try_emplace(Path, Id);
  return Path;
}

unsigned Locator::bomBefore(FileID Id, unsigned Line) const {
  const StringRef Text = Line == 1 ? Sources.getBufferData(Id) : "";
  return Text.size() - withoutBom(Text).size();
}

Location Locator::locate(SourceLocation Where) {
  const auto [Id, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
  if (Where.isInvalid() || !Sources.getFileEntryRefForID(Id))
    return {pathOf(Sources.getMainFileID()), 1, 1};
  const unsigned Line = Sources.getLineNumber(Id, Offset);
  return {pathOf(Id), Line,
          Sources.getColumnNumber(Id, Offset) -
              std::min(bomBefore(Id, Line), Offset)};
}

SourceLocation Locator::find(const Location &At) const {
  const FileID Id = Ids.lookup(At.File);
  return Sources.translateLineCol(Id, At.Line,
                                  At.Column + bomBefore(Id, At.Line));
}

/// What was parsed differs from that if it had split chevrons.
uint64_t Locator::hashOnDisk(FileID Id) {
  const auto [It, New] = Hashes.try_emplace(Id);
  if (!New)
    return It->second;
  if (const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Id);
      File && Sources.isFileOverridden(*File))
    if (const auto Saved = Sources.getFileManager().getBufferForFile(*File))
      return It->second = llvm::xxh3_64bits((*Saved)->getBuffer());
  return It->second = llvm::xxh3_64bits(Sources.getBufferData(Id));
}

void Locator::restrict(Fix &Known, const Proof &More, const Location &At) {
  if (const MaybeObstacle &Why = More.refusal())
    Known.refuse({Why->At.isValid() ? locate(Why->At) : At, Why->Reason});
  Known.assume(More.assumptions());
}

Fix Locator::fixFor(const SharedRepair &Own, const Location &At) {
  if (!Own)
    return {};
  auto &Known = Edits[Own];
  if (!Known && !Own->Edits.empty()) {
    std::vector<Edit> List;
    for (const FixItHint &Hint : Own->Edits) {
      const SourceLocation From = Hint.RemoveRange.getBegin(),
                           To = Hint.RemoveRange.getEnd();
      List.push_back({locate(From), locate(To), Sources.getFileOffset(From),
                      Sources.getFileOffset(To), Hint.CodeToInsert,
                      hashOnDisk(Sources.getFileID(From))});
    }
    Known = std::make_shared<std::vector<Edit>>(std::move(List));
  }
  Fix Result{Own->Description, {}, Known, {}, Own->OfKernel};
  restrict(Result, Own->Holds, At);
  return Result;
}

std::vector<FixItHint> Locator::hintsFor(const Fix &Known) const {
  std::vector<FixItHint> Hints;
  for (const Edit &E : Known.edits()) {
    const FileID Id = Ids.lookup(E.From.File);
    Hints.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Sources.getComposedLoc(Id, E.Begin),
                                      Sources.getComposedLoc(Id, E.End)),
        E.Text));
  }
  return Hints;
}

} // namespace warplint
