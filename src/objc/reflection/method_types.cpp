// The types of a method's result and arguments.
#include "objc/abi.hpp"
#include "objc/encoding.hpp"
#include "support/error.hpp"

#include <cstring>

using namespace metalloid::objc;

namespace {

// Empty if the encoding cannot be read.
Signature signatureOf(Method method) {
  try {
    return parseSignature(method ? method->types : "");
  } catch (const metalloid::Error&) {
    return {};
  }
}

std::string encodingAt(Method method, size_t index) {
  const Signature signature = signatureOf(method);
  return index < signature.size() ? signature[index].encoding : "";
}

char* copyOf(const std::string& encoding) { return encoding.empty() ? nullptr : strdup(encoding.c_str()); }

void fill(char* buffer, size_t size, const std::string& encoding) {
  if (buffer) std::strncpy(buffer, encoding.c_str(), size);
}

} // namespace

unsigned method_getNumberOfArguments(Method method) { return std::max<size_t>(signatureOf(method).size(), 1) - 1; }
char* method_copyReturnType(Method method) { return copyOf(encodingAt(method, 0)); }
char* method_copyArgumentType(Method method, unsigned index) { return copyOf(encodingAt(method, index + size_t(1))); }
void method_getReturnType(Method method, char* buffer, size_t size) { fill(buffer, size, encodingAt(method, 0)); }

void method_getArgumentType(Method method, unsigned index, char* buffer, size_t size) {
  fill(buffer, size, encodingAt(method, index + size_t(1)));
}
