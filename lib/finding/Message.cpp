#include "finding/Message.h"
#include "record/Record.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

/// The sites list them all.
constexpr size_t MaxNotedParts = 5;

static std::string verdictOn(const Finding &F) {
  if (!F.Basis.Doubt.empty())
    return "pedantic: " + F.Basis.Doubt;
  if (F.Basis.DoubleOnly &&
      (F.gain() >= DefaultMinGain || F.Basis.Does == Harm::Memory))
    return "pedantic: it costs most for tensors of double, which few programs "
           "use";
  if (F.Basis.BelowOption)
    return "pedantic: below a threshold in your settings";
  if (!F.Basis.MootAfter.empty() && F.isPedantic())
    return "pedantic: another edit of the kernel ends or excludes this one";
  // Such a warning is for the memory that it reserves.
  if (F.Basis.Does == Harm::Memory && !F.isPedantic() &&
      F.gain() < DefaultMinGain)
    return "";
  if (F.gain() == 0)
    return F.isPedantic() ? "pedantic: a small case" : "";
  const Estimate &E = F.Advised.Pays;
  return formatv("{0}{1} with the fix{2}{3}",
                 F.isPedantic() ? "pedantic: " : "",
                 gainPhrase(E.Gain, E.IfSmall),
                 E.Alone > 0 ? ", once others are made" : "",
                 F.isPedantic() && E.IfSmall > 0 && E.Gain >= F.Wanted.MinGain
                     ? ", at assumed sizes"
                     : "");
}

static std::string usageOf(const Finding &F) {
  switch (F.InRecord.Is) {
  case Presence::NoRecord:
    return "";
  case Presence::NeverRan:
    return "the kernel never ran in the record";
  case Presence::OtherParameters:
  case Presence::OtherLaunches:
    return "the kernel's record is stale";
  case Presence::Ran:
    break;
  }
  return F.savedShare() > 0 && !F.isPedantic()
             ? "saves " + shareText(F.savedShare()) + " of GPU time"
             : "the kernel takes " +
                   shareText(sum_of(map_range(F.InRecord.Entries,
                                              std::mem_fn(&Usage::Share)))) +
                   " of GPU time";
}

std::string messageOf(const Finding &F) {
  std::string Text = F.Problem;
  if (!F.Parts.empty())
    Text += formatv("; one edit ends this and {0:N} more", F.Parts.size() - 1);
  Arguments Asides = {verdictOn(F), usageOf(F)};
  erase(Asides, "");
  if (!Asides.empty())
    Text += " (" + join(Asides, "; ") + ")";
  // Editors' parsers take a bracket for the start of the check's name.
  replace(Text, '[', '(');
  replace(Text, ']', ')');
  return Text;
}

static std::string describe(const Estimate &E) {
  const std::string Assumed =
      E.Assumptions.empty()
          ? ""
          : "; the estimate assumes " + join(E.Assumptions, ", and ");
  if (E.OfHostLoop)
    return formatv(
        "the gain is that of the loop, of whose time the calls take {0:P0}{1}",
        1 - E.Total.After / E.Total.Before, Assumed);
  const std::string &Now = E.bound(&Estimate::Bound::Before),
                    &Then = E.bound(&Estimate::Bound::After);
  return formatv(
      "on the {0}{1}: the kernel is bound by {2}{3}{4}", E.Gpu,
      E.GpuMeasured ? "" : ", by published rates that were not measured", Now,
      Now == Then ? ", also with the fix" : ", and with the fix by " + Then,
      Assumed);
}

static void noteGain(const Finding &F, std::vector<Note> &Notes) {
  const Estimate &E = F.Advised.Pays;
  if (const Suggestion &Other = F.OtherLayout; !Other.Advice.empty())
    Notes.push_back(
        {Other.Advice.front().At,
         formatv("if its layout is yours to change, {0}; that should be {1}",
                 Other.Advice.front().Message, gainPhrase(Other.Pays.Gain))});
  if (const bool One = E.Needs.size() == 1; E.Alone > 0)
    Notes.push_back(
        {One ? E.Needs.front().At : F.At,
         formatv("the gain needs {0} too; without, it is {1}",
                 One ? "the fix of this finding" : "the kernel's other fixes",
                 gainPhrase(E.Alone))});
  if (E.PlanEdits > 1)
    Notes.push_back({F.At, formatv("the {0} edits that are advised for this "
                                   "kernel should together make it {1}",
                                   E.PlanEdits, gainPhrase(E.OfPlan))});
  if (E.Gain > 0)
    Notes.push_back({F.At, describe(E)});
  else if (!E.Missing.empty() && F.Basis.Does == Harm::Time &&
           F.Basis.Doubt.empty())
    Notes.push_back({F.At, "no gain is estimated, as " + E.Missing +
                               "; the size of the pattern decides"});
}

std::vector<Note> notesOf(const Finding &F) {
  std::vector<Note> Notes = F.Facts;
  append_range(Notes, F.Guesses);
  for (const Finding &Part : F.parts().drop_front().take_front(MaxNotedParts))
    Notes.push_back(
        {Part.At, Part.Subject == F.Subject
                      ? "this is another"
                      : "the same edit serves '" + Part.Subject + "'"});
  append_range(Notes, F.Advised.Advice);
  noteGain(F, Notes);
  if (const auto &[Name, Having, All] = F.Instance; Having < All)
    Notes.push_back(
        {F.At, formatv("this is in '{0}'; {1} of the {2} instantiations in "
                       "this unit {3} it",
                       Name, Having, All, Having == 1 ? "has" : "have")});
  append_range(Notes, F.Remarks);
  return Notes;
}

Note helpFor(const Finding &F) {
  if (!F.Advised.Advice.empty())
    return F.Advised.Advice.front();
  // A rule that is not priced ends its notes with what to do.
  return F.Facts.empty() ? Note() : F.Facts.back();
}

} // namespace warplint
