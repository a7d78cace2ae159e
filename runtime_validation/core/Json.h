// Writes JSON. The harness builds with no library but the CUDA runtime.

#ifndef WARPLINT_VALIDATION_CORE_JSON_H
#define WARPLINT_VALIDATION_CORE_JSON_H

#include <string>
#include <utility>
#include <vector>

namespace warplint::validate {

/// A value, held as its text. Short objects and arrays stay on one line.
class Json {
public:
  using Members = std::vector<std::pair<std::string, Json>>;

  static Json null() { return Json("null"); }
  static Json boolean(bool Value) { return Json(Value ? "true" : "false"); }
  static Json integer(long long Value) { return Json(std::to_string(Value)); }
  /// Five significant digits; null if not finite.
  static Json real(double Value);
  static Json string(const std::string &Value);
  static Json array(const std::vector<Json> &Items);
  static Json object(const Members &Items);

  const std::string &text() const { return Text; }

private:
  explicit Json(std::string Text) : Text(std::move(Text)) {}

  std::string Text;
};

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_JSON_H
