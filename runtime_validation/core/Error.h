// How the program ends.

#ifndef WARPLINT_VALIDATION_CORE_ERROR_H
#define WARPLINT_VALIDATION_CORE_ERROR_H

#include <stdexcept>
#include <string>

namespace warplint::validate {

/// Scripts depend on these numbers.
enum class ExitStatus {
  Success = 0,
  NotConfirmed = 1,
  Usage = 2,
  NoGpu = 3,
  RunFailed = 4,
};

/// Ends the run with a message for the user.
class Error : public std::runtime_error {
public:
  Error(ExitStatus Status, const std::string &Message)
      : std::runtime_error(Message), Status(Status) {}

  ExitStatus status() const { return Status; }

private:
  ExitStatus Status;
};

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_ERROR_H
