#include "report/Formats.h"
#include "report/LanePicture.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace warplint {

constexpr StringLiteral Head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>warplint</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
article { border: 1px solid #8885; border-radius: 8px; padding: 1rem; margin: 1rem 0 }
h3 { font-size: 1rem; margin: 0 }
p, ul, figure { margin: .5rem 0 }
small, figcaption, pre i { opacity: .7; font-style: normal }
figcaption { font-size: .85rem }
pre { background: #8881; padding: .5rem 0; margin: .25rem 0 .75rem; overflow-x: auto; font-size: .85rem; tab-size: 4 }
pre i { user-select: none }
mark { background: #f5a62344; color: inherit }
b { border-radius: 4px; padding: .1rem .5rem; color: #fff; background: #667 }
b.confirmed, b.gap { background: #b3261e }
b.refuted { background: #1b7340 }
text { font-size: 11px; text-anchor: middle; fill: currentColor }
line { stroke: #888 }
.lane { fill: #2f6fd033 } .idle { fill: #8882 } .used { fill: #2f6fd0 } .wasted { fill: #f0b070 }
</style>
<h1>warplint</h1>
)";

static std::string html(StringRef Text) {
  std::string Escaped;
  raw_string_ostream Out(Escaped);
  printHTMLEscaped(printable(Text), Out);
  return Escaped;
}

/// The lines of \p Places, file by file, with those around the first.
static void printExcerpts(ArrayRef<Location> Places, Sources &Files,
                          raw_ostream &Out) {
  constexpr unsigned Around = 2, MaxPlaces = 8, MaxLength = 240;
  MapVector<StringRef, std::map<unsigned, bool>> Marked;
  for (const Location &At : Places.take_front(MaxPlaces))
    Marked[At.File][At.Line] = true;
  const Location &First = Places.front();
  for (unsigned Line = std::max(First.Line, Around + 1) - Around;
       Line <= First.Line + Around; ++Line)
    Marked[First.File].try_emplace(Line, false);

  for (const auto &[File, Lines] : Marked) {
    Out << "<small>" << html(Files.path(File)) << "</small><pre>";
    for (const auto &[Line, Own] : Lines)
      if (const StringRef Text = Files.line({File.str(), Line, 1});
          !Text.trim().empty())
        Out << formatv(Own ? "<i>{0,5}  </i><mark>{1}</mark>\n"
                           : "<i>{0,5}  </i>{1}\n",
                       Line, html(Text.take_front(MaxLength)));
    Out << "</pre>\n";
  }
}

static void printFinding(const Finding &F, size_t Rank, Sources &Files,
                         raw_ostream &Out) {
  Out << formatv(
      "<article>\n<h3>{0}. {1}</h3>\n<p><small>{2} in kernel {3}</small></p>\n",
      Rank, html(F.Message), F.Check, html(F.Kernel));
  if (F.Measured)
    Out << formatv("<p><b class=\"{0}\">{0}</b> {1}</p>\n",
                   nameOf(F.Measured->Is), html(F.Measured->Text));
  std::vector<Location> Places = {F.At};
  append_range(Places, F.Sites);
  printExcerpts(Places, Files, Out);
  Out << lanePicture(F) << "<ul>\n";
  for (const Note &N : F.Notes)
    Out << "<li>" << html(N.Message)
        << (N.At == F.At ? ""
                         : " <small>" + html(Files.place(N.At)) + "</small>")
        << "\n";
  Out << "</ul>\n</article>\n";
}

void printHtml(const Report &R, Sources &Files, raw_ostream &Out) {
  Out << Head
      << formatv("<p>Findings: {0}{1}. Files: {2}.</p>\n", R.Findings.size(),
                 R.Unexplained ? ", ranked by measured waste" : "",
                 R.Files.size());
  for (const FileResult &File : R.Files)
    for (const Note &Gap : File.Gaps)
      Out << formatv("<p><b class=\"gap\">not analysed</b> {0}: {1}</p>\n",
                     html(Files.place(Gap.At)), html(Gap.Message));
  if (!R.Findings.empty())
    Out << "<h2>Findings</h2>\n";
  for (const auto &[I, F] : enumerate(R.Findings))
    printFinding(F, I + 1, Files, Out);
  if (!R.Unexplained || R.Unexplained->empty())
    return;
  Out << "<h2>Costly lines that no check explains</h2>\n";
  for (const CostlyLine &Line : *R.Unexplained) {
    Out << formatv("<article>\n<h3>In kernel {0}, {1}</h3>\n",
                   html(Line.Kernel), html(Line.Measured.Text));
    printExcerpts(Line.At, Files, Out);
    Out << "</article>\n";
  }
}

} // namespace warplint
