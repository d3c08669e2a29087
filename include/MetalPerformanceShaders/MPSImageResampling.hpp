#pragma once

#include "MPSImageKernel.hpp"

namespace MPS {

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): each init gives its own class

// A place in the source, times the scale, plus the translation, is its place in the destination's clipRect.
struct ScaleTransform {
  double scaleX;
  double scaleY;
  double translateX;
  double translateY;
};

class METALLOID_API ImageScale : public NS::Copying<ImageScale, UnaryImageKernel> {
public:
  // It is copied. With none, the whole source fills the whole destination.
  const ScaleTransform* scaleTransform() const;
  void setScaleTransform(const ScaleTransform* transform);
};

// Three lobes, which widen where the image shrinks.
class METALLOID_API ImageLanczosScale : public NS::Copying<ImageLanczosScale, ImageScale> {
public:
  static ImageLanczosScale* alloc();
  // @selector(initWithDevice:)
  ImageLanczosScale* init(MTL::Device* device);
};

// The four nearest texels, at any scale.
class METALLOID_API ImageBilinearScale : public NS::Copying<ImageBilinearScale, ImageScale> {
public:
  static ImageBilinearScale* alloc();
  // @selector(initWithDevice:)
  ImageBilinearScale* init(MTL::Device* device);
};

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace MPS
