#include "core/Json.h"
#include "core/Format.h"

#include <cmath>

namespace warplint::validate {
namespace {

constexpr size_t LongestLine = 72;

std::string enclose(char Open, const std::vector<std::string> &Items,
                    char Close) {
  std::string Flat;
  std::string Broken;
  for (const std::string &Item : Items) {
    Flat += (Flat.empty() ? "" : ", ") + Item;
    Broken += Broken.empty() ? "\n " : ",\n ";
    for (const char C : Item)
      Broken += C == '\n' ? "\n " : std::string(1, C);
  }
  return Open + (Flat.size() <= LongestLine ? Flat : Broken + "\n") + Close;
}

} // namespace

Json Json::real(double Value) {
  return std::isfinite(Value) ? Json(withDigits(Value, 5)) : null();
}

Json Json::string(const std::string &Value) {
  constexpr char Hex[] = "0123456789abcdef";
  std::string Quoted = "\"";
  for (const unsigned char C : Value) {
    if (C < ' ') {
      Quoted += {'\\', 'u', '0', '0', Hex[C / 16], Hex[C % 16]};
      continue;
    }
    if (C == '"' || C == '\\')
      Quoted += '\\';
    Quoted += static_cast<char>(C);
  }
  return Json(Quoted + '"');
}

Json Json::array(const std::vector<Json> &Items) {
  std::vector<std::string> Texts;
  Texts.reserve(Items.size());
  for (const Json &Item : Items)
    Texts.push_back(Item.Text);
  return Json(enclose('[', Texts, ']'));
}

Json Json::object(const Members &Items) {
  std::vector<std::string> Texts;
  Texts.reserve(Items.size());
  for (const auto &[Key, Value] : Items)
    Texts.push_back(string(Key).Text + ": " + Value.Text);
  return Json(enclose('{', Texts, '}'));
}

} // namespace warplint::validate
