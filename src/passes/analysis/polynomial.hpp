#pragma once

#include "passes/analysis/thread_table.hpp"

#include <map>
#include <optional>

namespace metalloid::passes {

// Numbers a value that is known only at run time, and is the same in all the lanes of a SIMD-group.
using Symbol = unsigned;
// A product of symbols, in order.
using Monomial = llvm::SmallVector<Symbol, 2>;

// The low 32 bits of an integer or of a pointer's offset: a sum of monomials, with a coefficient for each thread.
struct Polynomial {
  llvm::Value* object = nullptr;         // that a pointer is counted from
  std::map<Monomial, ThreadTable> terms; // none is 0

  static Polynomial of(const ThreadTable& coefficient, const Monomial& monomial = {});

  ThreadTable coefficient(const Monomial& monomial = {}) const;
  // If it is one number for all threads.
  std::optional<int32_t> constant() const;
  // What it gains when the symbol grows by 1, given that no term has the symbol twice.
  Polynomial slope(Symbol symbol) const;

  Polynomial operator+(const Polynomial& other) const;
  Polynomial operator-(const Polynomial& other) const;
  Polynomial operator*(const Polynomial& other) const;
  bool operator==(const Polynomial&) const = default;
};

} // namespace metalloid::passes
