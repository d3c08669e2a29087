// A C++ class that holds a device, and asks it only what its release of macOS can answer.
#import <Metal/Metal.h>

#include <iostream>

namespace {

class Gpu {
public:
  void describe() const {
    std::cout << std::string([[device_ name] UTF8String]) << '\n';
    if (@available(macOS 10.11, iOS 9.0, tvOS 9.0, *))
      std::cout << [device_ maxThreadsPerThreadgroup].width << " threads\n";
    if (@available(macOS 10.14, iOS 12.0, tvOS 12.0, *)) std::cout << [device_ maxBufferLength] << " bytes\n";
    std::cout << "Metal " << language() << '\n';
  }

private:
  static const char* language() {
    if (@available(macOS 26.0, iOS 26.0, *)) return "4.0";
    if (@available(macOS 15.0, iOS 18.0, *)) return "3.2";
    return "3.1";
  }

  id<MTLDevice> device_ = MTLCreateSystemDefaultDevice();
};

} // namespace

int main() { Gpu().describe(); }
