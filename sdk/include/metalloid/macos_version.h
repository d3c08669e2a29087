// The release of macOS whose headers Metalloid stands in for: the one that brought Metal Shading Language 3.2.
#pragma once

#define METALLOID_MACOS_MAJOR 15
#define METALLOID_MACOS_MINOR 0
#define METALLOID_MACOS_PATCH 0
#define METALLOID_MACOS_BUILD "24A335"
#define METALLOID_DARWIN_RELEASE "24.0.0"

#define METALLOID_DOTTED_(major, minor) #major "." #minor
#define METALLOID_DOTTED(major, minor) METALLOID_DOTTED_(major, minor)
#define METALLOID_MACOS_VERSION METALLOID_DOTTED(METALLOID_MACOS_MAJOR, METALLOID_MACOS_MINOR)
