#include "project/Includes.h"
#include "support/Paths.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

const std::vector<IncludeScanner::Directive> &
IncludeScanner::scan(StringRef File) {
  namespace scan = clang::dependency_directives_scan;
  const auto [It, New] = Files.try_emplace(File);
  const auto Buffer = New ? MemoryBuffer::getFile(File) : std::error_code();
  if (!New || !Buffer)
    return It->second;
  const StringRef Text = (*Buffer)->getBuffer();
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Lines;
  clang::scanSourceForDependencyDirectives(Text, Tokens, Lines);
  // A guard's own #ifndef is no condition.
  int Depth = -(Lines.size() > 1 && Lines[0].Kind == scan::pp_ifndef &&
                Lines[1].Kind == scan::pp_define);
  for (const scan::Directive &Line : Lines) {
    Depth += is_contained({scan::pp_if, scan::pp_ifdef, scan::pp_ifndef},
                          Line.Kind) -
             (Line.Kind == scan::pp_endif && Depth > 0);
    if (Line.Kind != scan::pp_include || Line.Tokens.size() < 3)
      continue;
    const StringRef Name =
        Text.substr(Line.Tokens[2].Offset, Line.Tokens[2].Length);
    const bool Quoted = Name.starts_with("\"");
    It->second.push_back({Quoted || Name.starts_with("<")
                              ? Name.drop_front().rtrim("\">").str()
                              : "",
                          Quoted, !Depth});
  }
  return It->second;
}

void IncludeScanner::walk(
    const Job &Unit, function_ref<bool(const Directive &, StringRef)> Visit) {
  Arguments Folders, Forced;
  for (ArrayRef<std::string> Flags = Unit.Command.Flags; !Flags.empty();) {
    StringRef Flag = Flags.consume_front();
    const bool Forces = Flag.consume_front("-include");
    if (!Forces && !Flag.consume_front("-I") && !Flag.consume_front("-iquote"))
      continue;
    if (Flag.empty() && !Flags.empty())
      Flag = Flags.consume_front();
    if (Forces)
      Forced.push_back(Flag.str());
    else
      Folders.push_back(absolutePath(Flag, Unit.directory()));
  }

  StringSet<> Seen = {Unit.source()};
  Arguments Pending = {Unit.source()};
  auto Follow = [&](const Directive &D, StringRef Beside) {
    std::pair<std::string, std::string> Found;
    auto Has = [&](StringRef Folder) {
      const auto [It, New] = Resolved.try_emplace(absolutePath(D.Name, Folder));
      if (New && sys::fs::is_regular_file(It->first()))
        It->second = {linkPath(It->first()), canonicalPath(It->first())};
      return !(Found = It->second).first.empty();
    };
    const bool Exists = (D.Quoted && Has(Beside)) || any_of(Folders, Has);
    if (Visit(D, Found.second) && Exists && Seen.insert(Found.first).second)
      Pending.push_back(Found.first);
  };
  for (const std::string &Name : Forced)
    Follow({Name, true, true}, Unit.directory());
  while (!Pending.empty()) {
    const std::string From = std::move(Pending.back());
    Pending.pop_back();
    for (const Directive &D : scan(From))
      Follow(D, sys::path::parent_path(From));
  }
}

StringSet<> IncludeScanner::closure(const Job &Unit) {
  StringSet<> Reached;
  walk(Unit, [&](const Directive &, StringRef Path) {
    if (!Path.empty() && Path != Unit.File)
      Reached.insert(Path);
    return true;
  });
  return Reached;
}

std::vector<IncludeScanner::Directive>
IncludeScanner::foreignIncludes(const Job &Unit) {
  std::vector<Directive> Found;
  for (const bool Certain : {true, false})
    walk(Unit, [&](const Directive &D, StringRef Path) {
      if (Path.empty() && (D.Certain || !Certain))
        Found.push_back({D.Name, D.Quoted, Certain});
      return D.Certain || !Certain;
    });
  return Found;
}

} // namespace warplint
