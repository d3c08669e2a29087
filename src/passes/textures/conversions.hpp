// Between the bits of a texel and the components of a colour, by the rules of Metal's specification.
#pragma once

#include "ir/intrinsics.hpp"
#include "passes/textures/term.hpp"

namespace metalloid::passes {

constexpr bool isReal(ir::ColorType type) { return type == ir::ColorType::Float || type == ir::ColorType::Half; }

// A texel is four words of 32 bits, of which a small one has only the first. Channels and components are four floats,
// or four integers.
class Format {
public:
  // `word` is a TexelFormat's.
  Format(Term word, ir::ColorType type) : word_(word), type_(type) {}

  bool isKnown() const { return word_.isKnown(); }
  bool isReal() const { return passes::isReal(type_); }
  Term size() const { return word_.field(ir::TexelFormat::sizeField); }
  Term hasMipmaps() const { return word_.field(ir::TexelFormat::mipmapsField) != 0; }
  Term is(ir::Encoding encoding) const { return word_.field(ir::TexelFormat::encodingField) == encoding; }
  Term isExtended() const { return is(ir::Encoding::Extended) || is(ir::Encoding::ExtendedSrgb); }
  Term bitsOf(unsigned channel) const { return word_.field(ir::TexelFormat::bitsField[channel]); }
  Term sourceOf(unsigned component) const { return word_.field(ir::TexelFormat::sourceField[component]); }
  Term number(int value) const { return isReal() ? word_.real(value) : word_.integer(value); }

  Terms channelsOf(const Terms& texel) const;
  Terms componentsOf(const Terms& channels) const;
  Terms texelOf(const Terms& components) const;

private:
  Term maskOf(unsigned channel) const;
  Term startOf(unsigned channel) const;
  Term extended(Term bits, unsigned channel) const;
  Term normalized(Term fraction, Term most) const;
  Term fractionOf(const Terms& texel, unsigned channel) const;
  Terms decodeReals(const Terms& texel, const Terms& fields) const;
  Terms encodeReals(const Terms& channels) const;

  Term word_;
  ir::ColorType type_;
};

} // namespace metalloid::passes
