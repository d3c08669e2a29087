#include "metal/commands/validation.hpp"

#include "metal/commands/command_queue.hpp"
#include "metal/resources/residency_set.hpp"
#include "metal/textures/texture.hpp"

namespace metalloid::runtime {
namespace {

constexpr uint64_t mostBytes = 4096;

Range addressesOf(const State<MTL::Allocation>& allocation) {
  return {allocation.address, allocation.address + allocation.length()};
}

std::vector<Range> declaredAddresses(const Dispatcher::Declared& declared, CommandBuffer& commands) {
  std::vector<Range> all;
  const auto add = [&](const State<MTL::Allocation>& allocation) {
    all.push_back(addressesOf(allocation));
    if (allocation.referent) all.push_back(addressesOf(*allocation.referent));
  };
  for (const auto& [allocation, writes] : declared) add(*allocation);
  for (const auto& sets : {commands.residencySets, stateOf(commands.queue).residencySetsNow()})
    for (const auto& set : sets)
      for (const auto& allocation : stateOf(set).committedAllocations()) add(stateOf(allocation));
  return all;
}

class Arguments {
public:
  Arguments(Dispatcher& dispatcher, CommandBuffer& commands)
      : dispatcher_(dispatcher), commands_(commands), kernel_(dispatcher.bound.pipeline->pipeline.prepared()) {}

  std::vector<check::Misuse> misuses() && {
    for (size_t i = 0; i < kernel_.arguments.size(); ++i) {
      const ir::Argument& argument = kernel_.arguments[i];
      if (!kernel_.uses[i].read && !kernel_.uses[i].written) continue;
      inspect(argument, kernel_.uses[i].written);
    }
    return std::move(misuses_);
  }

private:
  void inspect(const ir::Argument& argument, bool isWritten) {
    const State<MTL::Resource>* resource = dispatcher_.resourceOf(argument);
    const auto noteUse = [&](uint64_t start) {
      if (resource && commands_.openEncoder) commands_.hazards.useAt(*resource, start, isWritten);
    };
    switch (argument.kind) {
    case ir::ArgumentKind::DeviceBuffer:
    case ir::ArgumentKind::ConstantBuffer:
      noteUse(dispatcher_.bound.slots[argument.index].binding.address);
      return checkBuffer(argument, dispatcher_.bound.slots[argument.index]);
    case ir::ArgumentKind::Threadgroup:
      if (dispatcher_.bound.threadgroupLengths[argument.index] == 0)
        add("unbound argument", argument, "has no length, and the kernel has code that uses it",
            "call setThreadgroupMemoryLength, or leave that code out by a function constant");
      return;
    case ir::ArgumentKind::Texels:
      if (resource) noteUse(resource->address);
      return;
    case ir::ArgumentKind::Texture:
    case ir::ArgumentKind::Sampler: return;
    }
  }

  void checkBuffer(const ir::Argument& argument, const Dispatcher::Slot& slot) {
    const uint64_t length = slot.binding.length;
    if (slot.binding.address == 0)
      return add("unbound argument", argument, "is not bound, and the kernel has code that uses it",
                 "bind a buffer of at least one element, or leave that code out by a function constant");
    // No buffer is empty, so this is how an array with no elements is given.
    if (!slot.buffer && length == 0) return;
    if (length < argument.dataSize)
      add("short argument", argument,
          fmt::format("has a length of {}, and one {} takes {} bytes", length, argument.typeName, argument.dataSize),
          "bind at least one element, even where the kernel does not get to read it");
    if (!slot.buffer && !argument.isReadOnly)
      add("writable bytes", argument, "comes from setBytes, and is declared as writable",
          "declare it const or constant, or bind a buffer");
    if (!slot.buffer && length > mostBytes)
      add("too many bytes", argument, fmt::format("has {} bytes from setBytes, and Metal takes {}", length, mostBytes),
          "bind a buffer");
    if (const auto* inherited = dispatcher_.inherited;
        inherited && slot.buffer && slot.buffer != inherited->slots[argument.index].buffer && !isDeclared(*slot.buffer))
      add("not resident", argument, "is bound by an indirect command, and the encoder has not made it resident",
          check::residencyAdvice);
  }

  bool isDeclared(const State<MTL::Allocation>& buffer) const {
    return std::ranges::any_of(declaredAddresses(*dispatcher_.declared(), commands_),
                               [&](Range declared) { return declared.overlaps(addressesOf(buffer)); });
  }

  void add(const char* kind, const ir::Argument& argument, std::string_view fault, const char* advice) {
    misuses_.push_back({kind, kernel_.name, argument.name,
                        fmt::format("'{}' at index {} {}", argument.name, argument.index, fault), advice});
  }

  Dispatcher& dispatcher_;
  CommandBuffer& commands_;
  const passes::PreparedKernel& kernel_;
  std::vector<check::Misuse> misuses_;
};

} // namespace

std::string nameOf(const State<MTL::Allocation>& resource) {
  const char* kind = dynamic_cast<const State<MTL::Texture>*>(&resource) ? "texture" : "buffer";
  const auto label = resource.label();
  return label ? fmt::format("the {} '{}'", kind, textOf(label.get()))
               : fmt::format("a {} of {} bytes", kind, resource.length());
}

std::vector<check::Misuse> validateArguments(Dispatcher& dispatcher, CommandBuffer& commands) {
  return Arguments(dispatcher, commands).misuses();
}

check::Resident residentFor(Dispatcher& dispatcher, CommandBuffer& commands) {
  Dispatcher::Declared bound;
  for (const Dispatcher::Slot& slot : dispatcher.bound.slots)
    if (slot.buffer) bound.emplace_back(slot.buffer, true);
  for (const Dispatcher::TextureSlot& slot : dispatcher.bound.textures)
    if (slot.texture) bound.emplace_back(slot.texture, true);
  return [&commands, bound, declared = dispatcher.declared()] {
    Dispatcher::Declared all = bound;
    all.insert(all.end(), declared->begin(), declared->end());
    return declaredAddresses(all, commands);
  };
}

std::vector<check::Misuse> releasedResources(const CommandBuffer& commands) {
  if (commands.unretained.empty()) return {};
  std::map<const NS::Object*, size_t> holds;
  for (const NS::Object* object : commands.unretained) ++holds[object];
  std::vector<check::Misuse> misuses;
  for (const auto& [object, count] : holds)
    if (const auto* resource = stateIf<MTL::Resource>(object); resource && object->retainCount() == count)
      misuses.push_back(
          {.kind = "released resource",
           .message = fmt::format("{} was released while a command buffer with unretained references needed it",
                                  nameOf(*resource)),
           .advice = "keep it until the command buffer has completed"});
  return misuses;
}

std::vector<check::Misuse> misusedStorage(const State<MTL::Allocation>& resource, std::string_view call) {
  if (!check::validatesCalls() || resource.storageMode() == MTL::StorageModeManaged) return {};
  return {{.kind = "not managed",
           .message = fmt::format("{} is called for {}, whose storage is not managed", call, nameOf(resource)),
           .advice = "call it only where storageMode is StorageModeManaged"}};
}

} // namespace metalloid::runtime
