#include "project/Includes.h"
#include "project/Paths.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace clang;

namespace warplint {

Arguments userFolders(ArrayRef<std::string> Flags, StringRef Directory) {
  Arguments Folders;
  while (!Flags.empty())
    if (StringRef Flag = Flags.consume_front();
        Flag.consume_front("-I") || Flag.consume_front("-iquote"))
      Folders.push_back(absolutePath(
          Flag.empty() && !Flags.empty() ? Flags.consume_front() : Flag,
          Directory));
  return Folders;
}

const IncludeScanner::Scanned &IncludeScanner::scan(StringRef File) {
  const auto [It, New] = Files.try_emplace(File);
  Scanned &Result = It->second;
  if (!New)
    return Result;
  const auto Buffer = Disk->getBufferForFile(File);
  if (!Buffer)
    return Result;

  const StringRef Text = (*Buffer)->getBuffer();
  LangOptions Language;
  Language.LineComment = Language.CPlusPlus = Language.CPlusPlus11 = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  bool Untouched = true, InGuard = false;
  int Depth = 0;
  // The length of Likely where each open `#if` began, and the last closed one.
  SmallVector<size_t> Open;
  size_t Closed = SIZE_MAX;
  Result.Bytes = Text.size();
  StringRef Guard;
  Token Current;
  for (Raw.LexFromRawLexer(Current); Current.isNot(tok::eof);) {
    const bool Directive = Current.is(tok::hash) && Current.isAtStartOfLine();
    const StringRef Line =
        Text.substr(Raw.getCurrentBufferOffset()).split('\n').first.ltrim();
    do
      Raw.LexFromRawLexer(Current);
    while (Current.isNot(tok::eof) && !Current.isAtStartOfLine());

    const StringRef Word = Directive ? Line.take_while(llvm::isAlpha) : "";
    const StringRef Rest = Line.substr(Word.size()).trim();
    const size_t Before = Result.Names.size();
    if (Word == "include" &&
        (Rest.starts_with("\"") || Rest.starts_with("<"))) {
      Result.StartsWithInclude |= Untouched;
      Result.Names.push_back(
          Rest.take_front(Rest.find_first_of("\">", 1)).str());
      if (Depth == (InGuard ? 1 : 0))
        Result.Certain.push_back(Result.Names.back());
    }
    // An `#if` that something follows is a choice.
    if (Word != "endif")
      Result.Likely.resize(
          std::min(Result.Likely.size(), std::exchange(Closed, SIZE_MAX)));
    if (Word.starts_with("if"))
      Open.push_back(Result.Likely.size());
    if (Word == "endif" && !Open.empty())
      Closed = Open.pop_back_val();
    if (Word == "include" && Result.Names.size() > Before)
      Result.Likely.push_back(Result.Names.back());
    Depth += Word.starts_with("if") - (Word == "endif");
    InGuard =
        Depth && (InGuard || (Untouched && Word == "define" && Rest == Guard));
    const bool Once = Word == "pragma" && Rest.starts_with("once");
    Result.Once |= Once && !Depth;
    if (Untouched && Word == "ifndef" && Guard.empty())
      Guard = Rest;
    else if (Untouched && (Once || (Word == "define" && Rest == Guard)))
      Result.Guarded = true;
    else
      Untouched = false;
  }
  Result.StartsWithInclude &= Guard.empty() || Result.Guarded;
  return Result;
}

std::string IncludeScanner::resolve(StringRef Name, StringRef From,
                                    const Arguments &Folders) {
  auto Find = [&](StringRef Folder) {
    const auto [It, New] =
        Resolved.try_emplace(absolutePath(Name.drop_front(), Folder));
    if (New)
      if (const auto Status = Disk->status(It->first());
          Status && Status->isRegularFile())
        It->second = canonicalPath(It->first());
    return It->second;
  };
  std::string Found =
      Name.front() == '"' ? Find(llvm::sys::path::parent_path(From)) : "";
  for (const std::string &Folder : Folders)
    if (Found.empty())
      Found = Find(Folder);
  return Found;
}

llvm::StringSet<> IncludeScanner::closure(StringRef File,
                                          const Arguments &Flags,
                                          StringRef Directory) {
  return closureIn(File, userFolders(Flags, Directory), false);
}

llvm::StringSet<> IncludeScanner::closureIn(StringRef File,
                                            const Arguments &Folders,
                                            bool Likely) {
  llvm::StringSet<> Seen;
  for (Arguments Pending{File.str()}; !Pending.empty();) {
    const std::string From = std::move(Pending.back());
    Pending.pop_back();
    for (const std::string &Name :
         Likely ? scan(From).Likely : scan(From).Names)
      if (std::string Path = resolve(Name, From, Folders);
          !Path.empty() && Path != File && Seen.insert(Path).second)
        Pending.push_back(std::move(Path));
  }
  return Seen;
}

Arguments IncludeScanner::leadingHeaders(StringRef File, const Arguments &Flags,
                                         StringRef Directory) {
  const Arguments Folders = userFolders(Flags, Directory);
  Arguments Chain;
  for (std::string From = File.str(); scan(From).StartsWithInclude;) {
    From = resolve(scan(From).Names.front(), From, Folders);
    if (From.empty() || llvm::is_contained(Chain, From))
      break;
    Chain.push_back(From);
  }
  return Chain;
}

std::vector<IncludeScanner::Directive>
IncludeScanner::foreignIncludes(StringRef File, const Arguments &Flags,
                                StringRef Directory) {
  const Arguments Folders = userFolders(Flags, Directory);
  std::vector<Directive> Result;
  llvm::StringSet<> Seen = {File};
  // Each file that is being read, and how many of its includes are done.
  for (std::vector<std::pair<std::string, size_t>> Open{{File.str(), 0}};
       !Open.empty();) {
    const std::string From = Open.back().first;
    const Scanned &Own = scan(From);
    if (Open.back().second == Own.Names.size()) {
      Open.pop_back();
      continue;
    }
    const std::string &Name = Own.Names[Open.back().second++];
    if (std::string Path = resolve(Name, From, Folders); Path.empty())
      Result.push_back({Name.substr(1), From, Name.front() == '"',
                        llvm::is_contained(Own.Certain, Name)});
    else if (Seen.insert(Path).second)
      Open.emplace_back(std::move(Path), 0);
  }
  return Result;
}

Arguments IncludeScanner::likelyNames(
    StringRef File, const Arguments &Folders,
    llvm::function_ref<bool(StringRef, StringRef, StringRef)> Accept) {
  llvm::StringSet<> Own = closureIn(File, Folders, true);
  Own.insert(File);
  std::set<std::string> Names;
  for (const StringRef From : Own.keys())
    for (const StringRef Name : scan(From).Likely)
      if (Accept(Name.substr(1), From, resolve(Name, From, Folders)))
        Names.emplace(Name.substr(1));
  return {Names.begin(), Names.end()};
}

Arguments IncludeScanner::likelyLibraries(StringRef File,
                                          const Arguments &Flags,
                                          StringRef Directory) {
  return likelyNames(
      File, userFolders(Flags, Directory),
      [](StringRef, StringRef, StringRef Path) { return Path.empty(); });
}

/// Whether \p Path is in a folder for others' code that \p Unit is not in.
static bool isVendored(StringRef Path, StringRef Unit) {
  namespace path = llvm::sys::path;
  const auto Own = std::mismatch(path::begin(Path), path::end(Path),
                                 path::begin(Unit), path::end(Unit));
  return std::any_of(Own.first, path::end(Path), [](StringRef Folder) {
    return llvm::is_contained({"third_party", "third-party", "thirdparty",
                               "3rdparty", "external", "extern", "vendor",
                               "dependencies", "deps", "_deps"},
                              Folder.lower());
  });
}

Arguments IncludeScanner::likelyVendored(StringRef File, const Arguments &Flags,
                                         StringRef Directory) {
  const Arguments Folders = userFolders(Flags, Directory);
  return likelyNames(
      File, Folders, [&](StringRef Name, StringRef From, StringRef Path) {
        return isVendored(Path, File) && !isVendored(From, File) &&
               (scan(Path).Guarded || scan(Path).Once) &&
               resolve("<" + Name.str(), "", Folders) == Path;
      });
}

} // namespace warplint
