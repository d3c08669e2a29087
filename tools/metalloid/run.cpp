#include "calling/kernel.hpp"
#include "commands.hpp"
#include "files.hpp"
#include "png.hpp"
#include "timing.hpp"
#include "values.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace metalloid::command {
namespace {

using namespace calling;

constexpr size_t printedAtEachEnd = 32;
constexpr uint64_t mostTimedRuns = 11;
constexpr double enoughSeconds = 1;

Kernel kernelFor(const RunOptions& options) {
  const auto program = std::make_shared<Program>(readInput(options.file), options.file, options.settings);
  std::fputs(program->warnings().c_str(), stderr);
  return {program, options.kernel, options.constants};
}

class Run {
public:
  Run(const CommonOptions& common, const RunOptions& options)
      : grid_(options.grid),
        queue_(Queue::of(openDevice(options.check && common.device.empty() ? "cpu" : common.device))),
        kernel_(kernelFor(options)), slots_(kernel_.parameters().size()), arguments_(slots_.size()) {
    for (const auto& [name, path] : options.saves) {
      requireWritable(path);
      if (std::ranges::count(slots_, path, &Slot::path) > 0)
        throw std::invalid_argument(fmt::format("--save: '{}' can hold only one array", path));
      slots_[kernel_.positionOf(name)].path = path;
    }
    giveAll(options.arguments);
    if (!options.hasGrid) {
      const std::optional<MTL::Size> size = kernel_.defaultGrid(arguments_);
      if (!size) throw BadUsage("--grid or --threadgroups is required");
      grid_.size = *size;
    }
    for (size_t i = 0; i < slots_.size(); ++i)
      if (!slots_[i].isGiven && parameter(i).isUsed)
        throw std::invalid_argument(fmt::format("{} needs a value for '{}'", kernel_.signature(), parameter(i).name));
    for (const auto& [name, path] : options.saves) {
      const Slot& slot = slots_[kernel_.positionOf(name)];
      if (!slot.buffer) throw std::invalid_argument(fmt::format("--save: '{}' is not an array", name));
      if (isPngName(path)) concerning([] { return std::string("--save"); }, [&] { requirePngForm(slot.given); });
    }
  }

  // Each run starts from the arguments as they were given.
  double once() {
    for (const Slot& slot : slots_)
      if (slot.buffer) std::memcpy(slot.buffer->contents(), slot.given.bytes.data(), slot.given.bytes.size());
    return kernel_.run(queue_, arguments_, grid_, Queue::Until::Timed);
  }

  void save() const {
    for (const Slot& slot : slots_)
      if (isPngName(slot.path))
        writeOutput(slot.path, {pngOf(slot.given, slot.buffer->contents())});
      else if (!slot.path.empty())
        writeOutput(slot.path,
                    {npyHeader(slot.given), {reinterpret_cast<const char*>(slot.bytes().data()), slot.bytes().size()}});
  }

  // The name and the text of each array that the kernel writes to, and that is not saved.
  std::vector<std::pair<std::string, std::string>> outputs(size_t most) const {
    std::vector<std::pair<std::string, std::string>> texts;
    for (size_t i = 0; i < slots_.size(); ++i)
      if (slots_[i].buffer && slots_[i].path.empty() && parameter(i).isWritten)
        texts.emplace_back(parameter(i).name, elementsAsText(elementOf(i), slots_[i].bytes(), most));
    return texts;
  }

  const char* deviceName() const { return Metalloid::identifier(queue_.device()); }

private:
  struct Slot {
    std::span<std::byte> bytes() const { return {static_cast<std::byte*>(buffer->contents()), given.bytes.size()}; }

    void hold(NpyArray array) {
      given = std::move(array);
      buffer = NS::TransferPtr(
          openDevice("cpu")->newBuffer(std::max<size_t>(given.bytes.size(), 1), MTL::ResourceStorageModeShared));
      if (!buffer) throw std::bad_alloc();
    }

    bool isGiven = false;
    NpyArray given;
    NS::SharedPtr<MTL::Buffer> buffer; // the CPU's, so that a kernel's stray write spares the program's own memory
    std::string path;
  };

  const Parameter& parameter(size_t position) const { return kernel_.parameters()[position]; }

  // Of a texture, it is a texel as the array holds it.
  Element elementOf(size_t position) const {
    Element element = parameter(position).element;
    if (parameter(position).kind != Parameter::Kind::Texture) return element;
    const NpyArray& array = slots_[position].given;
    element.scalar = array.scalar;
    element.rows = array.shape.size() > axesOf(parameter(position).textureType) ? array.shape.back() : 1;
    element.size = element.rows * array.scalar.size;
    return element;
  }

  void giveAll(const std::vector<std::string>& texts) {
    std::vector<std::string> unnamed;
    for (const std::string& text : texts)
      if (const size_t sign = text.find('='); sign != text.npos && text.find_first_of("./") > sign)
        give(kernel_.positionOf(text.substr(0, sign)), text.substr(sign + 1));
      else
        unnamed.push_back(text);
    for (const std::string& text : unnamed) {
      const auto next = std::ranges::find(slots_, false, &Slot::isGiven);
      if (next == slots_.end())
        throw std::invalid_argument(fmt::format("{} has no parameter left for '{}'", kernel_.signature(), text));
      give(next - slots_.begin(), text);
    }
    // A texture that is only named by --save has the size of the first that is given.
    const auto first = std::ranges::find(arguments_, Argument::Kind::Textures, &Argument::kind);
    if (first == arguments_.end()) return;
    const MTL::Size size = first->images[0]->grid();
    for (size_t i = 0; i < slots_.size(); ++i)
      if (parameter(i).kind == Parameter::Kind::Texture && !slots_[i].isGiven && !slots_[i].path.empty())
        give(i, fmt::format("zeros:{},{},{}", size.width, size.height, size.depth));
  }

  void give(size_t position, const std::string& text) {
    const Parameter& taker = parameter(position);
    arguments_[position] =
        concerning([&] { return kernel_.subject(taker); }, [&] { return convert(taker, text, slots_[position]); });
  }

  static Argument convert(const Parameter& taker, const std::string& text, Slot& slot) {
    if (std::exchange(slot.isGiven, true)) throw std::invalid_argument("it is given twice");
    if (taker.arrayLength > 1)
      throw std::invalid_argument("an array of textures or samplers needs Python or a host program");
    switch (taker.kind) {
    case Parameter::Kind::Buffer: return bufferFor(taker, text, slot);
    case Parameter::Kind::ThreadgroupMemory: return threadgroupMemory(taker, countIn(text));
    case Parameter::Kind::Texture: return textureFor(taker, text, slot);
    case Parameter::Kind::Sampler: return {.kind = Argument::Kind::Samplers, .samplers = {samplerIn(text)}};
    }
    __builtin_unreachable();
  }

  static Argument bufferFor(const Parameter& taker, const std::string& text, Slot& slot) {
    slot.hold(arrayFor(taker, text));
    const std::span<std::byte> bytes = slot.bytes();
    const bool isValue = taker.isReference && !taker.isWritten && bytes.size() <= largestValue;
    return {isValue ? Argument::Kind::Value : Argument::Kind::Array, {bytes.data(), bytes.size()}};
  }

  static Argument textureFor(const Parameter& taker, const std::string& text, Slot& slot) {
    slot.hold(imageFor(taker, text, isPngName(slot.path)));
    const std::vector<int64_t> shape(slot.given.shape.begin(), slot.given.shape.end());
    const StridedArray array{slot.bytes().data(), slot.given.scalar, shape,
                             contiguousStrides(shape, slot.given.scalar.size)};
    return {.kind = Argument::Kind::Textures, .images = {std::make_shared<Image>(taker, array)}};
  }

  Grid grid_;
  Queue& queue_;
  Kernel kernel_;
  std::vector<Slot> slots_;
  std::vector<Argument> arguments_;
};

// JSON has no infinities and no NaN, so they become strings.
nlohmann::ordered_json asJson(std::string list) {
  for (const std::string_view word : {"inf", "nan"})
    for (size_t at = list.find(word); at != list.npos; at = list.find(word, at + word.size() + 2))
      list.insert(at + word.size(), 1, '"').insert(list[at - 1] == '-' ? at - 1 : at, 1, '"');
  return nlohmann::ordered_json::parse(list);
}

} // namespace

bool runKernel(const CommonOptions& common, const RunOptions& options) {
  if (options.check && Metalloid::checkMode() == Metalloid::CheckMode::Off)
    Metalloid::setCheckMode(Metalloid::CheckMode::On);
  Run run(common, options);
  Timing timing;
  do timing.add(run.once());
  while (options.time && timing.runs < mostTimedRuns && timing.total < enoughSeconds);
  run.save();
  if (common.json) {
    nlohmann::ordered_json all{{"device", run.deviceName()}, {"outputs", nlohmann::ordered_json::object()}};
    for (const auto& [name, list] : run.outputs(SIZE_MAX)) all["outputs"][name] = asJson(list);
    if (options.time) all["seconds"] = timing.least;
    fmt::print("{}\n", all.dump());
    return true;
  }
  for (const auto& [name, list] : run.outputs(printedAtEachEnd)) fmt::print("{} = {}\n", name, list);
  if (options.time) fmt::print("{:.4f} ms on {}\n", 1e3 * timing.least, run.deviceName());
  return true;
}

} // namespace metalloid::command
