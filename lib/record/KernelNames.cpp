#include "record/KernelNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

/// Without its return type and its parameters.
static StringRef qualifiedPart(StringRef Demangled) {
  size_t Start = 0, End = Demangled.size();
  int Depth = 0;
  for (const auto &[I, C] : enumerate(Demangled)) {
    if (!Depth && C == ' ')
      Start = I + 1;
    if (!Depth && C == '(' && I > Start && Demangled[I - 1] != ':') {
      End = I;
      break;
    }
    Depth += (C == '<' || C == '(') - (C == '>' || C == ')');
  }
  return Demangled.slice(Start, End);
}

static std::string withoutBrackets(StringRef Name) {
  std::string Outer;
  int Depth = 0;
  for (const char C : Name) {
    Depth += C == '<' || C == '(';
    if (!Depth)
      Outer += C;
    Depth -= C == '>' || C == ')';
  }
  return Outer;
}

std::string plainKernelName(StringRef Demangled) {
  const std::string Outer = withoutBrackets(qualifiedPart(Demangled));
  return Outer.substr(Outer.rfind(':') + 1);
}

std::string instantiationKey(StringRef Demangled) {
  auto InWord = [](char C) { return isAlnum(C) || C == '_'; };
  std::string Key;
  for (StringRef Rest = qualifiedPart(Demangled); !Rest.empty();) {
    if (Rest.consume_front("(anonymous namespace)::") ||
        Rest.consume_front("<unnamed>::") || Rest.consume_front(" "))
      continue;
    // The cast before a number.
    if (const StringRef After = Rest.split(')').second;
        Rest.front() == '(' && !After.empty() &&
        (isDigit(After.front()) || After.front() == '-')) {
      Rest = After;
      continue;
    }
    const StringRef Word =
        InWord(Rest.front()) ? Rest.take_while(InWord) : Rest.take_front();
    Rest = Rest.drop_front(Word.size());
    if (Rest.consume_front("::") && InWord(Word.front()))
      continue;
    Key += Word == "true"          ? "1"
           : Word == "false"       ? "0"
           : Word == "const"       ? ""
           : isDigit(Word.front()) ? Word.take_while(isDigit)
                                   : Word;
  }
  return Key;
}

std::string shortKernelName(StringRef Demangled) {
  constexpr size_t Longest = 60;
  const std::string Name =
      join(split(qualifiedPart(Demangled), "(anonymous namespace)::"), "");
  return Name.size() <= Longest || Name.back() != '>'
             ? Name
             : withoutBrackets(Name) + "<...>";
}

} // namespace warplint
