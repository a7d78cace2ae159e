// Messages as bytes. Both ends are of one build, on one machine.

#ifndef WARPLINT_WIRE_BYTES_H
#define WARPLINT_WIRE_BYTES_H

#include "wire/Messages.h"
#include <cstring>
#include <string_view>

namespace warplint::wire {

class Writer {
public:
  std::string Bytes;

  template <typename... Fields> void operator()(const Fields &...Each) {
    (put(Each), ...);
  }

private:
  template <typename T> void put(const T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
    else
      T::visit(Value, *this);
  }
  void put(const std::string &Text) {
    put(Text.size());
    Bytes += Text;
  }
  template <typename T> void put(const std::vector<T> &List) {
    put(List.size());
    for (const T &Item : List)
      put(Item);
  }
  void put(const Message &Any) {
    put(Any.index());
    std::visit(*this, Any);
  }
};

class Reader {
public:
  std::string_view Unread;
  bool Damaged = false;

  template <typename... Fields> void operator()(Fields &...Each) {
    (get(Each), ...);
  }

private:
  std::string_view take(size_t Count) {
    Damaged |= Count > Unread.size();
    const std::string_view Taken = Unread.substr(0, Damaged ? 0 : Count);
    Unread.remove_prefix(Taken.size());
    return Taken;
  }
  size_t number() {
    size_t Number = 0;
    get(Number);
    return Number;
  }

  template <typename T> void get(T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      take(sizeof Value).copy(reinterpret_cast<char *>(&Value), sizeof Value);
    else
      T::visit(Value, *this);
  }
  void get(std::string &Text) { Text = take(number()); }
  template <typename T> void get(std::vector<T> &List) {
    for (size_t Left = number(); Left && !Damaged; --Left)
      get(List.emplace_back());
  }
  void get(Message &Any) { choose<0>(Any, number()); }

  template <size_t Index> void choose(Message &Any, size_t Wanted) {
    if constexpr (Index == std::variant_size_v<Message>)
      Damaged = true;
    else if (Index == Wanted)
      get(Any.emplace<Index>());
    else
      choose<Index + 1>(Any, Wanted);
  }
};

template <typename T> std::string toBytes(const T &Value) {
  Writer Out;
  Out(Value);
  return std::move(Out.Bytes);
}

template <typename T> std::optional<T> fromBytes(std::string_view Bytes) {
  Reader In{Bytes};
  T Value = {};
  In(Value);
  return In.Damaged ? std::nullopt : std::optional(std::move(Value));
}

} // namespace warplint::wire

#endif
