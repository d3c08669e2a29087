// File URLs, and bundles, which on Linux are plain folders.
#pragma once

#include "NSCollections.hpp"

namespace NS {

class METALLOID_API URL : public Copying<URL> {
public:
  static URL* fileURLWithPath(const String* path);

  static URL* alloc();
  URL* init();
  URL* init(const String* text); // "file:///a%20b", or a path
  URL* initFileURLWithPath(const String* path);

  const char* fileSystemRepresentation() const;
};

class METALLOID_API Bundle : public Referencing<Bundle> {
public:
  // The folder of the executable.
  static Bundle* mainBundle();
  static Array* allBundles();
  static Array* allFrameworks();

  // These give null unless the folder exists.
  static Bundle* bundle(const String* path);
  static Bundle* bundle(const URL* url);
  static Bundle* alloc();
  Bundle* init(const String* path);
  Bundle* init(const URL* url);

  URL* bundleURL() const;
  URL* resourceURL() const;
  String* bundlePath() const;
  String* resourcePath() const;
  URL* executableURL() const;
  String* executablePath() const;
  String* bundleIdentifier() const;
  Dictionary* infoDictionary() const;
};

} // namespace NS
