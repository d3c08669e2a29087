// The service behind Apple's compiler, which has no header. Programs call it for a library's bytes, which no Metal call
// gives.
#include "foundation/object.hpp"
#include "frontend/command_line.hpp"
#include "ir/apple_marks.hpp"
#include "metal/code/source_cache.hpp"

#include <cstring>

namespace metalloid::runtime {
namespace {

constexpr int compileRequest = 13;

// The source and the options follow, each ending in one zero or more.
struct RequestHeader {
  uint64_t sourceSize, optionsSize;
};

// The warnings and the library follow.
struct ReplyHeader {
  uint64_t unused = 0;
  uint32_t size = sizeof(ReplyHeader);
  uint32_t warningsSize;
};

std::string_view take(std::string_view& bytes, size_t size) {
  if (size > bytes.size()) fail("the request is truncated");
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

std::string takeText(std::string_view& bytes, size_t size) {
  const std::string_view padded = take(bytes, size);
  return std::string(padded.substr(0, padded.find('\0')));
}

std::string replyTo(int type, std::string_view request) {
  if (type != compileRequest)
    fail("requests of type {} are unsupported; only {}, to compile, is", type, compileRequest);
  RequestHeader sizes{};
  std::memcpy(&sizes, take(request, sizeof sizes).data(), sizeof sizes);
  const std::string source = takeText(request, sizes.sourceSize);
  const auto arguments = frontend::splitCommandLine(takeText(request, sizes.optionsSize));
  frontend::Options options = frontend::parseCommandLine(arguments).options;
  options.recordSources = true; // the checker has no file to read
  const frontend::Compiled compiled = compileCached(source, "program_source", options);
  const ReplyHeader header{.warningsSize = uint32_t(compiled.warnings.size())};
  return fmt::format("{}{}{}{}{}", std::string_view(reinterpret_cast<const char*>(&header), sizeof header),
                     compiled.warnings, ir::applesStart, compiled.library, ir::applesEnd);
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid::runtime;

// The service has no state, so any pointer that is not null stands for it.
extern "C" METALLOID_API const void* MTLCodeGenServiceCreate(const char* /*client*/) { return &compileRequest; }
extern "C" METALLOID_API void MTLCodeGenServiceDestroy(const void* /*service*/) {}

// Calls `callback` once, before it returns. Callers pass blocks that have nothing but a function, so it is not copied.
extern "C" METALLOID_API void MTLCodeGenServiceBuildRequest(const void* /*service*/, const void* /*plugin*/, int type,
                                                            const char* request, size_t size,
                                                            void (^callback)(int error, const void* reply, size_t size,
                                                                             const char* message)) {
  if (!callback) return explain(__func__, "the callback is null");
  std::string reply;
  try {
    reply = replyTo(type, {request, request ? size : 0});
  } catch (const std::exception& problem) {
    return callback(1, nullptr, 0, causeOf(problem));
  }
  callback(0, reply.data(), reply.size(), nullptr);
}
