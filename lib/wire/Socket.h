// A local socket between two processes of one user. It has no file.

#ifndef WARPLINT_WIRE_SOCKET_H
#define WARPLINT_WIRE_SOCKET_H

#include "wire/Bytes.h"
#include <utility>

namespace warplint::wire {

/// On one that is closed, nothing is sent and nothing comes.
class Socket {
public:
  Socket() = default;
  Socket(Socket &&Other) noexcept : Number(std::exchange(Other.Number, -1)) {}
  Socket &operator=(Socket &&Other) noexcept {
    std::swap(Number, Other.Number);
    return *this;
  }
  ~Socket() { close(); }

  /// Each gives a closed one if it fails.
  static Socket listenAt(const std::string &Name);
  static Socket connectTo(const std::string &Name);
  Socket accept() const;

  explicit operator bool() const { return Number >= 0; }
  int descriptor() const { return Number; }
  void close();

  template <typename T> void send(const T &Value) { write(toBytes(Value)); }
  /// Waits for it. A failure closes the socket.
  template <typename T> std::optional<T> receive() {
    std::optional<T> Value = fromBytes<T>(read());
    if (!Value)
      close();
    return Value;
  }

private:
  explicit Socket(int Number) : Number(Number) {}
  Socket ifSameUser() &&;
  void write(const std::string &Bytes);
  std::string read();

  int Number = -1;
};

} // namespace warplint::wire

#endif
