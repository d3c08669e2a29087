#include "calling/sampler.hpp"

#include "calling/scalar.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace metalloid::calling {
namespace {

// In the order of their values in the host's enumerations.
using Words = std::vector<std::string_view>;

class Options {
public:
  explicit Options(std::map<std::string, std::string> given) : given_(std::move(given)) {}

  size_t take(const char* name, const Words& words, size_t otherwise = 0) {
    known_.emplace_back(name);
    const auto option = given_.extract(name);
    if (!option) return otherwise;
    const auto word = std::ranges::find(words, option.mapped());
    if (word == words.end())
      throw std::invalid_argument(
          fmt::format("a sampler's {} is one of {}, and not '{}'", name, fmt::join(words, ", "), option.mapped()));
    return word - words.begin();
  }

  void requireAllTaken() const {
    if (!given_.empty())
      throw WrongType(
          fmt::format("a sampler has no option '{}'; it has {}", given_.begin()->first, fmt::join(known_, ", ")));
  }

private:
  std::map<std::string, std::string> given_;
  Words known_;
};

} // namespace

NS::SharedPtr<MTL::SamplerDescriptor> describeSampler(std::map<std::string, std::string> options) {
  const Words filters{"nearest", "linear"};
  const Words modes{"clamp_to_edge",   "mirror_clamp_to_edge", "repeat",
                    "mirrored_repeat", "clamp_to_zero",        "clamp_to_border"};
  Options given(std::move(options));
  auto sampler = NS::TransferPtr(MTL::SamplerDescriptor::alloc()->init());
  sampler->setNormalizedCoordinates(given.take("coord", {"normalized", "pixel"}) == 0);
  const size_t filter = given.take("filter", filters), mode = given.take("address", modes);
  sampler->setMagFilter(MTL::SamplerMinMagFilter(given.take("mag_filter", filters, filter)));
  sampler->setMinFilter(MTL::SamplerMinMagFilter(given.take("min_filter", filters, filter)));
  sampler->setMipFilter(MTL::SamplerMipFilter(given.take("mip_filter", {"none", "nearest", "linear"})));
  sampler->setSAddressMode(MTL::SamplerAddressMode(given.take("s_address", modes, mode)));
  sampler->setTAddressMode(MTL::SamplerAddressMode(given.take("t_address", modes, mode)));
  sampler->setRAddressMode(MTL::SamplerAddressMode(given.take("r_address", modes, mode)));
  sampler->setBorderColor(
      MTL::SamplerBorderColor(given.take("border_color", {"transparent_black", "opaque_black", "opaque_white"})));
  sampler->setCompareFunction(MTL::CompareFunction(given.take(
      "compare_func", {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"})));
  given.requireAllTaken();
  return sampler;
}

} // namespace metalloid::calling
