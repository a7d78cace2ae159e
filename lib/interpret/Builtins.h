// The functions that the model knows by name instead of by body.

#ifndef WARPLINT_INTERPRET_BUILTINS_H
#define WARPLINT_INTERPRET_BUILTINS_H

#include "model/Value.h"
#include "target/Arithmetic.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct Builtin {
  enum class Kind : uint8_t {
    None,
    Register,  ///< A special register: Operator, on axis Number.
    Integer,   ///< Operator on two integers.
    MulHigh,   ///< The upper half of a product of Number-bit integers.
    Math,      ///< No effect; about Number instructions. See RealOperators.
    Identity,  ///< Returns its first argument.
    Aligned,   ///< The same, and says that it is a multiple of the second.
    Hint,      ///< Does nothing at run time.
    Load,      ///< Reads through its first argument.
    Store,     ///< Writes its second argument through its first.
    Atomic,    ///< Updates what its first argument points to.
    Texture,   ///< A load that is not by address.
    Copy,      ///< memcpy
    Fill,      ///< memset
    AsyncCopy, ///< A thread's own copy from global to shared memory.
    Fragment,  ///< A warp's load of a wmma fragment, or if Number its store.
    Barrier,   ///< Orders threads or memory, and moves no data.
    Clock,     ///< Reads a timer.
    Broadcast, ///< A shuffle from one lane.
    Vote,      ///< Exchanges data; the whole warp gets one result.
    Exchange,  ///< Any other effect whose result is made at run time.
  };

  Kind Is = Kind::None;
  Op Operator = Op::Undefined;
  unsigned Number = 0;
  Arithmetic Does = Arithmetic::Plain;
};

Builtin classifyBuiltin(const clang::FunctionDecl &Function);

/// Classifies a PTX special register, such as "tid.x" or "clock64".
Builtin classifyRegister(llvm::StringRef Name);

} // namespace warplint

#endif
