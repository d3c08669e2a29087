#pragma once

#include "mps/images/pass.hpp"

namespace metalloid::runtime {

template <> struct State<MPS::UnaryImageKernel> : State<MPS::Kernel> {
  Object* copy() override { return objc::duplicate(*this); }

  // The pass's region is not empty.
  virtual void filter(const Pass& pass) const;
  // Whether it has read all of the source before it writes the destination.
  virtual bool hasTwoPasses() const { return false; }
  // Whether a program that gives an allocator may count on its being called.
  virtual bool prefersAllocator() const { return !hasTwoPasses(); }

  MTL::Region clipRect = MPS::RectNoClip;
  MPS::Offset offset{};
  MPS::ImageEdgeMode edgeMode = MPS::ImageEdgeModeZero;
};

// The base of a filter's state, whose copy is a separate object.
template <class Public, class Base = State<MPS::UnaryImageKernel>> struct ImageFilter : Base {
  Object* copy() override { return objc::duplicate(static_cast<const State<Public>&>(*this)); }
};

// Throws an Error unless the side of a window is odd, and within these bounds.
NS::UInteger checkedSide(NS::UInteger side, const char* what, NS::UInteger least, NS::UInteger most);

} // namespace metalloid::runtime
