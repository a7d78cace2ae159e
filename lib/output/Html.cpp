#include "finding/Ranking.h"
#include "output/Formats.h"
#include "output/LanePicture.h"
#include "output/PageHead.h"
#include "target/Gain.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace warplint {

/// The script shows it, and fills in its menus.
constexpr StringLiteral Controls = R"(<form hidden>
<label>Sort by <select name="sort"><option value="listed">number<option>gain<option>check<option>file</select></label>
<label>Least gain <input name="gain" type="number" min="0" step="any"></label>
<label>Check <select name="check"><option value="">all</select></label>
<label>File <select name="file"><option value="">all</select></label>
<output name="shown"></output>
</form>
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

/// The lines that each run of edits touches, before and after.
static void printFix(const Fix &Repair, Sources &Files, raw_ostream &Out) {
  constexpr size_t MaxEdits = 40;
  std::vector<Edit> Edits = Repair.edits().take_front(MaxEdits);
  sort(Edits);
  Out << "<p>" << (Repair.isSafe() ? "--fix" : "--unsafe-fixes") << " will "
      << html(Repair.summary()) << "</p><pre class=\"diff\">";
  for (auto It = Edits.begin(); It != Edits.end();) {
    const Location First = It->From;
    unsigned Last = It->To.Line;
    auto End = It;
    for (; End != Edits.end() && End->From.File == First.File &&
           End->From.Line <= Last;
         ++End)
      Last = End->To.Line;
    std::string Before;
    std::map<unsigned, size_t> Starts;
    for (unsigned Line = First.Line; Line <= Last; ++Line) {
      Starts[Line] = Before.size();
      Before += Files.line({First.File, Line, 1}).str() + "\n";
    }
    std::string After = Before;
    for (const Edit &E : reverse(make_range(It, End))) {
      const size_t From =
          std::min(Starts[E.From.Line] + E.From.Column - 1, After.size());
      After.replace(From, Starts[E.To.Line] + E.To.Column - 1 - From, E.Text);
    }
    Out << "<i>" << html(Files.place(First)) << "</i>\n";
    for (const auto &[Tag, Text] : {std::pair("del", &Before), {"ins", &After}})
      for (const StringRef Line : split(StringRef(*Text).drop_back(), '\n'))
        Out << formatv("<{0}>{1}</{0}>\n", Tag, html(Line.rtrim('\r')));
    It = End;
  }
  Out << "</pre>\n";
}

static void printTimes(const Estimate &E, raw_ostream &Out) {
  constexpr double LeastShare = 0.02;
  const double Longest = std::max(E.Total.Before, E.Total.After);
  Out << "<figure><table>\n";
  for (const Estimate::Bound &U :
       concat<const Estimate::Bound>(ArrayRef(E.Total), E.Bounds))
    if (std::max(U.Before, U.After) >= Longest * LeastShare)
      Out << formatv(
          R"(<tr><th>{0}<td><div class="before" style="width: {1:P0}"></div>)"
          R"(<div class="after" style="width: {2:P0}"></div>)"
          "<td>{3:P0} &rarr; {4:P0}\n",
          U.Name, U.Before / Longest, U.After / Longest,
          U.Before / E.Total.Before, U.After / E.Total.Before);
  Out << formatv(
      "</table><figcaption>The kernel's estimated time on the {0}, and what "
      "each unit needs of it, before and after the fix. The units work "
      "at once.</figcaption></figure>\n",
      html(E.Gpu));
}

static void printFinding(const Finding &F, size_t Rank, Sources &Files,
                         raw_ostream &Out) {
  Out << formatv(
             R"(<article id="f{4}" data-gain="{0:F2}" data-check="{1}" data-file="{2}" data-line="{3}">)",
             F.gain(), F.Check, html(Files.path(F.At.File)), F.At.Line, Rank)
      << formatv("\n<h3>{0}. {1}</h3>\n<p>", Rank, html(messageOf(F)));
  if (F.gain() > 0)
    Out << "<b class=\"gain\">" << gainPhrase(F.gain()) << "</b> ";
  Out << formatv("<small>{0} in kernel {1}</small></p>\n", F.Check,
                 html(F.Kernel));
  if (F.Measured)
    Out << formatv("<p><b class=\"{0}\">{0}</b> {1}</p>\n",
                   nameOf(F.Measured->Is), html(F.Measured->Text));
  std::vector<Location> Places = {F.At};
  append_range(Places, F.Sites);
  printExcerpts(Places, Files, Out);
  Out << lanePicture(F) << "<ul>\n";
  for (const Note &N : notesOf(F))
    Out << "<li>" << html(N.Message)
        << (N.At == F.At ? ""
                         : " <small>" + html(Files.place(N.At)) + "</small>")
        << "\n";
  Out << "</ul>\n";
  if (F.Repair.Edits)
    printFix(F.Repair, Files, Out);
  if (F.gain() > 0)
    printTimes(F.Advised.Pays, Out);
  Out << "</article>\n";
}

static void printKernels(const Report &R, const Sources &Files,
                         raw_ostream &Out) {
  const std::vector<RankedKernel> Ranked = rankKernels(R.Findings);
  if (Ranked.empty())
    return;
  Out << "<h2>Kernels</h2>\n<table id=\"kernels\">\n<tr><th>Kernel<th>With all "
         "edits<th>Edits\n";
  for (const RankedKernel &K : Ranked) {
    const Finding &First = *K.Edits.front();
    Out << formatv(
        "<tr><td>{0}<br><small>{1}</small><td>{2}<td>", html(First.Kernel),
        html(Files.place(First.At)),
        gainPhrase(K.Gain) +
            (K.SavedShare > 0
                 ? "<br>saves " + shareText(K.SavedShare) + " of GPU time"
                 : ""));
    for (const Finding *F : K.Edits)
      Out << formatv("<a href=\"#f{0}\">{0}.</a> {1}<br>",
                     F - R.Findings.data() + 1, html(helpFor(*F).Message));
    Out << "\n";
  }
  Out << "</table>\n";
}

static void printTrialTable(ArrayRef<TriedEdit> Rows, const Sources &Files,
                            raw_ostream &Out) {
  Out << "<h2>Trials</h2>\n<table id=\"trials\">\n<tr>";
  for (const StringRef Name : TrialColumns)
    Out << "<th>" << Name;
  for (const TriedEdit &Row : Rows) {
    Out << "\n<tr>";
    for (const std::string &Cell : cellsOf(Row, Files))
      Out << "<td>" << html(Cell);
    if (!Row.reason().empty())
      Out << "<br><small>" << html(Row.reason()) << "</small>";
  }
  Out << "\n</table>\n";
}

void printHtml(const Report &R, Sources &Files, raw_ostream &Out) {
  Out << pageHead()
      << formatv("<p>Findings: {0}. Files: {1}.</p>\n", R.Findings.size(),
                 R.Files.size());
  for (const Note &Gap : R.gaps())
    Out << formatv("<p><b class=\"gap\">not analysed</b> {0}: {1}</p>\n",
                   html(Files.place(Gap.At)), html(Gap.Message));
  if (R.Trials)
    printTrialTable(*R.Trials, Files, Out);
  printKernels(R, Files, Out);
  if (!R.Findings.empty())
    Out << "<h2>Findings</h2>\n" << Controls;
  Out << "<div id=\"findings\">\n";
  for (const auto &[I, F] : enumerate(R.Findings))
    printFinding(F, I + 1, Files, Out);
  Out << "</div>\n";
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
