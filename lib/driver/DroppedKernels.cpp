#include "driver/DroppedKernels.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "clang/Lex/Lexer.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/ADT/SetVector.h"
#include <set>

using namespace clang;

namespace warplint {

static llvm::SetVector<FileEntryRef> userFiles(CompilerInstance &Compiler) {
  llvm::SetVector<FileEntryRef> Files;
  const SourceManager &Sources = Compiler.getSourceManager();
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
        Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      if (const OptionalFileEntryRef File =
              Entry.getFile().getContentCache().OrigEntry)
        Files.insert(*File);
  if (const auto Reader = Compiler.getASTReader())
    for (serialization::ModuleFile &Precompiled : Reader->getModuleManager())
      Reader->visitInputFiles(
          Precompiled, /*IncludeSystem=*/false, /*Complain=*/false,
          [&](const serialization::InputFile &Input, bool) {
            if (const OptionalFileEntryRef File = Input.getFile())
              Files.insert(*File);
          });
  return Files;
}

/// The offsets of `__global__`, outside directives, that a body follows.
static std::vector<size_t> definitionsIn(StringRef Text,
                                         const LangOptions &Language) {
  std::vector<size_t> Result;
  std::optional<size_t> Keyword;
  Lexer Words({}, Language, Text.begin(), Text.begin(), Text.end());
  bool InDirective = false;
  Token Next;
  for (bool Last = false; !Last;) {
    Last = Words.LexFromRawLexer(Next);
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (InDirective)
      continue;
    if (Next.is(tok::raw_identifier) && Next.getRawIdentifier() == "__global__")
      Keyword = Next.getRawIdentifier().begin() - Text.begin();
    if (Keyword && Next.is(tok::l_brace))
      Result.push_back(*Keyword);
    if (Next.isOneOf(tok::l_brace, tok::semi))
      Keyword.reset();
  }
  return Result;
}

std::vector<Location> findDroppedKernels(CompilerInstance &Compiler,
                                         StringRef Directory,
                                         ArrayRef<Location> Kept) {
  std::set<std::pair<StringRef, unsigned>> Lines;
  for (const Location &At : Kept)
    Lines.emplace(At.File, At.Line);
  std::vector<Location> Dropped;
  for (const FileEntryRef File : userFiles(Compiler)) {
    const auto Buffer = Compiler.getFileManager().getBufferForFile(File);
    StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
    Text = withoutBom(Text);
    if (!Text.contains("__global__"))
      continue;
    Location At{canonicalPath(File.getName(), Directory), 1};
    size_t Counted = 0;
    for (const size_t Offset : definitionsIn(Text, Compiler.getLangOpts())) {
      At.Line += Text.slice(std::exchange(Counted, Offset), Offset).count('\n');
      At.Column = Offset - Text.rfind('\n', Offset);
      if (!Lines.count({At.File, At.Line}))
        Dropped.push_back(At);
    }
  }
  return Dropped;
}

} // namespace warplint
