#pragma once

#include <QuartzCore/CABase.h>

#ifdef __OBJC__
#import <QuartzCore/CAMetalLayer.h>
#endif
