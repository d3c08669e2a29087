// Filters over a window around each texel, whose sides are odd. Each channel is filtered by itself.
#pragma once

#include "MPSImageKernel.hpp"

namespace MPS {

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): each init gives its own class

class METALLOID_API ImageConvolution : public NS::Copying<ImageConvolution, UnaryImageKernel> {
public:
  static ImageConvolution* alloc();
  // The weights lie over the window row by row. @selector(initWithDevice:kernelWidth:kernelHeight:weights:)
  ImageConvolution* init(MTL::Device* device, NS::UInteger width, NS::UInteger height, const float* weights);

  NS::UInteger kernelWidth() const;
  NS::UInteger kernelHeight() const;
  float bias() const; // is added to each sum
  void setBias(float bias);
};

// The four neighbours, less four times the texel.
class METALLOID_API ImageLaplacian : public NS::Copying<ImageLaplacian, UnaryImageKernel> {
public:
  static ImageLaplacian* alloc();
  // @selector(initWithDevice:)
  ImageLaplacian* init(MTL::Device* device);

  float bias() const;
  void setBias(float bias);
};

// The window's mean.
class METALLOID_API ImageBox : public NS::Copying<ImageBox, UnaryImageKernel> {
public:
  static ImageBox* alloc();
  // @selector(initWithDevice:kernelWidth:kernelHeight:)
  ImageBox* init(MTL::Device* device, NS::UInteger width, NS::UInteger height);

  NS::UInteger kernelWidth() const;
  NS::UInteger kernelHeight() const;
};

// A mean whose weights along each axis are as 1, 2, 3, 2, 1.
class METALLOID_API ImageTent : public NS::Copying<ImageTent, ImageBox> {
public:
  static ImageTent* alloc();
  // @selector(initWithDevice:kernelWidth:kernelHeight:)
  ImageTent* init(MTL::Device* device, NS::UInteger width, NS::UInteger height);
};

class METALLOID_API ImageGaussianBlur : public NS::Copying<ImageGaussianBlur, UnaryImageKernel> {
public:
  static ImageGaussianBlur* alloc();
  // @selector(initWithDevice:sigma:)
  ImageGaussianBlur* init(MTL::Device* device, float sigma);

  float sigma() const;
};

// The length of the gradient. If only the destination has one channel, it is that of the source's luminance.
class METALLOID_API ImageSobel : public NS::Copying<ImageSobel, UnaryImageKernel> {
public:
  static ImageSobel* alloc();
  // With the luminance of BT.601. @selector(initWithDevice:)
  ImageSobel* init(MTL::Device* device);
  // With the shares of red, green and blue. @selector(initWithDevice:linearGrayColorTransform:)
  ImageSobel* init(MTL::Device* device, const float* transform);

  const float* colorTransform() const;
};

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace MPS
