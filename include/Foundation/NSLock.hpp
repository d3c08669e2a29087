#pragma once

#include "NSDate.hpp"

namespace NS {

// A mutex with a condition variable.
class METALLOID_API Condition : public Referencing<Condition> {
public:
  static Condition* alloc();
  Condition* init();

  void lock();
  void unlock();
  void wait();
  bool waitUntilDate(Date* limit);
  void signal();
  void broadcast();
};

} // namespace NS
