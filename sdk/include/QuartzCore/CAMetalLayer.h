// There are no layers here, but compute programs import this header too.
#pragma once

#import <Metal/Metal.h>
#include <QuartzCore/CABase.h>
