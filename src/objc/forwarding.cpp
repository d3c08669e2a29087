#include "objc/exception.hpp"
#include "objc/machine.hpp"
bool metalloid::objc::metalloid_objc_forward(CallFrame* frame) {
  raiseUnrecognized(frame->receiver(), frame->selector());
}
