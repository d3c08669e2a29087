#pragma once

#include "NSObject.hpp"

namespace NS {

class METALLOID_API Date : public Copying<Date> {
public:
  static Date* dateWithTimeIntervalSinceNow(TimeInterval seconds);
};

} // namespace NS
