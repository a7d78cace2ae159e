#include "apply/Formatting.h"
#include "clang/Format/Format.h"

using namespace llvm;

namespace warplint {

void formatEdits(StringRef Path, Rewrite &Change) {
  const auto Style = expectedToOptional(clang::format::getStyle(
      "file", Path, "none", Change.Before, nullptr,
      /*AllowUnknownOptions=*/true, [](const SMDiagnostic &, void *) {}));
  if (!Style || Style->DisableFormat)
    return;
  clang::tooling::Replacements Plain;
  for (const Edit &E : Change.Edits)
    if (errorToBool(Plain.add({Path, E.Begin, E.End - E.Begin, E.Text})))
      return;
  // The order of the includes may matter.
  clang::format::FormatStyle Layout = *Style;
  Layout.SortIncludes = {};
  const auto Formatted = expectedToOptional(
      clang::format::formatReplacements(Change.Before, Plain, Layout));
  if (!Formatted)
    return;
  Change.Edits.clear();
  auto Place = [&](unsigned Offset) {
    const StringRef Above = StringRef(Change.Before).take_front(Offset);
    return Location{Path.str(), static_cast<unsigned>(Above.count('\n') + 1),
                    static_cast<unsigned>(Offset - Above.rfind('\n'))};
  };
  for (const clang::tooling::Replacement &R : *Formatted) {
    const unsigned Begin = R.getOffset(), End = Begin + R.getLength();
    Change.Edits.push_back(
        {Place(Begin), Place(End), Begin, End, R.getReplacementText().str()});
  }
}

} // namespace warplint
