#include "engine/records.hpp"

#include "support/digest.hpp"
#include "support/fields.hpp"
#include "support/subnormals.hpp"

#include <nlohmann/json.hpp>

namespace metalloid::ir {
METALLOID_FIELDS(Member, name, offset, id, type)
METALLOID_FIELDS(TextureTraits, shape, access, isDepth)
METALLOID_FIELDS(Type, dataType, size, alignment, members, element, length, isReadOnly, texture)
METALLOID_FIELDS(Argument, name, kind, index, isReference, isReadOnly, typeName, dataType, dataSize, alignment, types)
METALLOID_FIELDS(ConstantValue, name, index, type, bytes)
METALLOID_FIELDS(Variant, groupSize, ragged, disjoint, smallBuffers, alignedBuffers, alignedElements, manyGroups,
                 outgrowsCaches, unchanging, inlineBytes, strideZeros, settings)
} // namespace metalloid::ir

namespace metalloid::passes {
METALLOID_FIELDS(ArgumentUse, read, written, passesFirstElement)
METALLOID_FIELDS(Stride, argument, offset, usefulZeros, isInBytes)
METALLOID_FIELDS(PreparedKernel, name, arguments, uses, strides, followsPointers, logs, traps, threadgroupMemory,
                 maxThreadsPerThreadgroup, bitcode, events)
} // namespace metalloid::passes

// A structure becomes an array of its fields.
template <metalloid::HasFields Whole> struct nlohmann::adl_serializer<Whole> {
  static void to_json(json& array, const Whole& whole) {
    std::apply([&](const auto&... fields) { (array.emplace_back(fields), ...); }, fieldsOf(whole));
  }

  static void from_json(const json& array, Whole& whole) {
    size_t place = 0;
    std::apply([&](auto&... fields) { (array.at(place++).get_to(fields), ...); }, fieldsOf(whole));
  }
};

namespace metalloid::engine {
namespace {

std::string bytesOf(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  return bytes;
}

} // namespace

// The library's digest and the name stand for the rest of `info`.
std::string kernelKey(const ir::Library& library, const ir::KernelInfo& info,
                      std::span<const ir::ConstantValue> constants, bool isInstrumented) {
  return digest({functionKey(library, info.name, constants), bytesOf(isInstrumented), bytesOf(flushesSubnormals())});
}

std::string functionKey(const ir::Library& library, std::string_view name,
                        std::span<const ir::ConstantValue> constants) {
  return digest({library.digest(), name, bytesOf(std::vector(constants.begin(), constants.end()))});
}

std::string linkKey(std::string_view functionKey, const passes::Linkage& linkage) {
  const auto& [functions, libraries, callDepth] = linkage;
  nlohmann::json parts = nlohmann::json::array({callDepth});
  for (const auto& [library, name, linkedName, constants, handle] : functions)
    parts.push_back({library->digest(), name, linkedName, constants, handle});
  for (const auto& library : libraries) parts.push_back(library->digest());
  return digest({functionKey, bytesOf(parts)});
}

std::string codeKey(std::string_view kernelKey, const ir::Variant& variant, std::string_view target) {
  return digest({kernelKey, bytesOf(variant), target});
}

std::string serialize(const passes::PreparedKernel& kernel) { return bytesOf(kernel); }
passes::PreparedKernel deserialize(const std::string& bytes) { return nlohmann::json::from_msgpack(bytes); }

} // namespace metalloid::engine
