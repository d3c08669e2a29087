#include "support/error.hpp"

namespace metalloid {

void internalError(std::string_view what, std::source_location where) {
  const std::string_view path = where.file_name();
  throw std::logic_error(
      fmt::format("internal error in Metalloid at {}:{}: {}", path.substr(path.rfind('/') + 1), where.line(), what));
}

} // namespace metalloid
