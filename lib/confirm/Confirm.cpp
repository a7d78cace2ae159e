#include "confirm/Confirm.h"
#include "confirm/Locate.h"
#include "confirm/Verdicts.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

ProfileRequest profileRequest(const Report &R, const ConfirmOptions &Given) {
  ProfileRequest Asked{{}, Given.Program};
  for (const Finding &F : R.Findings)
    Asked.Kernels.insert(F.Kernels.begin(), F.Kernels.end());
  return Asked;
}

Expected<Profile> getProfile(const Report &R, const ConfirmOptions &Given) {
  const bool Runs = Given.Profile.empty();
  Expected<std::string> Csv = !Runs ? loadProfile(Given.Profile)
                              : R.Findings.empty()
                                  ? std::string()
                                  : takeProfile(profileRequest(R, Given));
  if (!Csv)
    return Csv.takeError();
  Expected<Profile> Counted =
      Runs && Csv->empty() ? Profile() : parseProfile(*Csv);
  if (!Counted)
    return createStringError("cannot use the profile: " +
                             toString(Counted.takeError()));
  return Counted;
}

Error confirm(Report &R, ArrayRef<Finding> Unshown, Profile Counted,
              Sources &Files, Arguments &Remarks) {
  if (Error Failure = locateFiles(Counted, R, Files))
    return Failure;
  judge(R, Unshown, Counted, Files);

  std::map<Verdict, unsigned> Counts;
  for (const Finding &F : R.Findings)
    ++Counts[F.Measured->Is];
  Arguments Parts;
  for (const auto &[Is, Count] : Counts)
    Parts.push_back(std::to_string(Count) + " " + nameOf(Is).str());
  if (!Parts.empty())
    Remarks.push_back(join(Parts, ", "));
  uint64_t Timed = 0;
  for (const KernelTime &Own : make_second_range(Counted.Times))
    Timed += Own.Launches;
  if (Timed == MaxTimedLaunches)
    Remarks.push_back("the times are those of the program's first " +
                      utostr(Timed) + " launches");
  return Error::success();
}

} // namespace warplint
