#include "wire/Socket.h"
#include <cerrno>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace warplint::wire {

/// A first byte of zero keeps the name out of the file system.
static bool attach(decltype(&connect) How, int Number,
                   const std::string &Name) {
  sockaddr_un Place = {};
  Place.sun_family = AF_UNIX;
  Name.copy(Place.sun_path + 1, sizeof Place.sun_path - 1);
  return !How(Number, reinterpret_cast<sockaddr *>(&Place), sizeof Place);
}

template <typename Byte, typename Call>
static bool moveAll(Byte *Data, size_t Left, Call Move) {
  while (Left) {
    const ssize_t Moved = Move(Data, Left);
    if (Moved < 0 && errno == EINTR)
      continue;
    if (Moved <= 0)
      return false;
    Data += Moved;
    Left -= Moved;
  }
  return true;
}

Socket Socket::listenAt(const std::string &Name) {
  Socket Made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!attach(bind, Made.Number, Name) || listen(Made.Number, SOMAXCONN))
    Made.close();
  return Made;
}

Socket Socket::connectTo(const std::string &Name) {
  Socket Made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return attach(connect, Made.Number, Name) ? std::move(Made).ifSameUser()
                                            : Socket();
}

Socket Socket::accept() const {
  return Socket(accept4(Number, nullptr, nullptr, SOCK_CLOEXEC)).ifSameUser();
}

Socket Socket::ifSameUser() && {
  ucred Peer = {};
  socklen_t Size = sizeof Peer;
  if (getsockopt(Number, SOL_SOCKET, SO_PEERCRED, &Peer, &Size) ||
      Peer.uid != geteuid())
    close();
  return std::move(*this);
}

void Socket::close() {
  if (Number >= 0)
    ::close(std::exchange(Number, -1));
}

void Socket::write(const std::string &Bytes) {
  const std::string Framed = toBytes(Bytes);
  if (!moveAll(Framed.data(), Framed.size(), [&](const char *From, size_t N) {
        return ::send(Number, From, N, MSG_NOSIGNAL);
      }))
    close();
}

std::string Socket::read() {
  constexpr size_t Longest = size_t{1} << 32;
  auto Receive = [&](char *Into, size_t N) { return recv(Number, Into, N, 0); };
  size_t Size = 0;
  if (!moveAll(reinterpret_cast<char *>(&Size), sizeof Size, Receive) ||
      Size > Longest)
    return "";
  std::string Bytes(Size, '\0');
  return moveAll(Bytes.data(), Size, Receive) ? std::move(Bytes) : "";
}

} // namespace warplint::wire
