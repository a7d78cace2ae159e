// A finding in words. They are made last, when its tier is known.

#ifndef WARPLINT_FINDING_MESSAGE_H
#define WARPLINT_FINDING_MESSAGE_H

#include "finding/Finding.h"

namespace warplint {

/// The problem, and then its gain or why it is pedantic.
std::string messageOf(const Finding &F);

/// Its facts, its guesses, its advice, and what that should gain.
std::vector<Note> notesOf(const Finding &F);

/// The one of those that says what to do.
Note helpFor(const Finding &F);

} // namespace warplint

#endif
