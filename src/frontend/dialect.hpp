// The ways in which the precompiled standard library is adjusted to one source.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace clang {
class Sema;
}

namespace metalloid::frontend {

struct TokenFacts;

// A source is read in another dialect only if it does not compile in the default one.
struct Dialect {
  bool int8IsChar = false;
  bool hidesOptionalNames = false;
  llvm::StringRef clashes;      // unless it is empty, only the names that these errors quote are hidden
  llvm::StringRef textureError; // unless it is empty, the code on textures is skipped because of it
};

// Whether this is a name of the library's that a source may declare for itself.
bool isOptionalName(llvm::StringRef name);

// Comes before the source is parsed.
void adjustLibrary(clang::Sema& sema, const TokenFacts& facts, Dialect dialect);

} // namespace metalloid::frontend
