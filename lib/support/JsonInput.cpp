#include "support/JsonInput.h"

using namespace llvm;

namespace warplint {

/// LLVM's parser recurses without a limit of its own.
constexpr int MaxNesting = 64;

static bool nestsTooDeep(StringRef Text) {
  int Depth = 0;
  bool Quoted = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxNesting; ++I) {
    const char C = Text[I];
    Quoted ^= C == '"';
    if (Quoted)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxNesting;
}

Expected<json::Value> parseJson(StringRef Text) {
  if (nestsTooDeep(Text))
    return nullptr;
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return createStringError("it is not valid JSON: " +
                             toString(Parsed.takeError()));
  return Parsed;
}

} // namespace warplint
