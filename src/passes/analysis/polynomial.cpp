#include "passes/analysis/polynomial.hpp"

using namespace llvm;

namespace metalloid::passes {
namespace {

void addTerm(Polynomial& sum, const Monomial& monomial, const ThreadTable& coefficient) {
  ThreadTable& total = sum.terms[monomial];
  total = total + coefficient;
  if (total == ThreadTable()) sum.terms.erase(monomial);
}

} // namespace

Polynomial Polynomial::of(const ThreadTable& coefficient, const Monomial& monomial) {
  Polynomial result;
  addTerm(result, monomial, coefficient);
  return result;
}

ThreadTable Polynomial::coefficient(const Monomial& monomial) const {
  const auto found = terms.find(monomial);
  return found == terms.end() ? ThreadTable() : found->second;
}

std::optional<int32_t> Polynomial::constant() const {
  if (object || terms.size() > terms.count({}) || !coefficient().isUniform()) return std::nullopt;
  return int32_t(coefficient()[0]);
}

Polynomial Polynomial::slope(Symbol symbol) const {
  Polynomial result;
  for (const auto& [monomial, coefficient] : terms)
    if (Monomial rest = monomial; is_contained(rest, symbol)) {
      rest.erase(find(rest, symbol));
      addTerm(result, rest, coefficient);
    }
  return result;
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
  Polynomial sum = *this;
  if (other.object) sum.object = other.object;
  for (const auto& [monomial, coefficient] : other.terms) addTerm(sum, monomial, coefficient);
  return sum;
}

Polynomial Polynomial::operator-(const Polynomial& other) const {
  Polynomial difference = *this + other * of(~0U);
  // The distance between different objects keeps one of them, and so is no constant.
  difference.object = object == other.object ? nullptr : object ? object : other.object;
  return difference;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial product;
  for (const auto& [left, a] : terms)
    for (const auto& [right, b] : other.terms) {
      Monomial both = left;
      both.append(right);
      sort(both);
      addTerm(product, both, a * b);
    }
  return product;
}

} // namespace metalloid::passes
