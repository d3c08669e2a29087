#include "shrink.hpp"

#include <algorithm>

namespace metalloid::test::random {
namespace {

// Edits the kernel in place, and undoes each edit after which it no longer fails.
class Shrinker {
public:
  Shrinker(Trial trial, const std::function<bool(const Trial&)>& fails, unsigned attempts)
      : kernel_(trial.kernel), best_(std::move(trial)), fails_(fails), attempts_(attempts) {}

  Trial run() && {
    for (const bool expressions : {false, false, true, false}) {
      expressions_ = expressions;
      shrink(kernel_.main.body);
      for (Function& helper : kernel_.helpers) {
        if (!replace(helper.body, Block{{Kind::Return, 0, {Expr{}}}})) shrink(helper.body);
      }
    }
    return std::move(best_);
  }

private:
  template <class Node> bool replace(Node& node, Node smaller) {
    if (attempts_ == 0) return false;
    std::swap(node, smaller);
    if (auto trial = interpret(kernel_)) {
      --attempts_;
      if (fails_(*trial)) {
        best_ = std::move(*trial);
        return true;
      }
    }
    std::swap(node, smaller);
    return false;
  }

  bool splice(Block& block, size_t at, const Block& replacement) {
    Block smaller = block;
    smaller.insert(smaller.erase(smaller.begin() + long(at)), replacement.begin(), replacement.end());
    return replace(block, std::move(smaller));
  }

  static bool jumps(const Block& block) {
    return std::ranges::any_of(block, [](const Statement& statement) {
      return statement.kind == Kind::Break || statement.kind == Kind::Continue || jumps(statement.body) ||
             jumps(statement.otherwise);
    });
  }

  // Replaces a branch or a loop by its body.
  bool unwrap(Block& block, size_t at) {
    const Statement statement = block[at];
    if (statement.kind == Kind::If) return splice(block, at, statement.body);
    const bool loops = statement.kind == Kind::For || statement.kind == Kind::While || statement.kind == Kind::DoWhile;
    return loops && !jumps(statement.body) && splice(block, at, statement.body);
  }

  void shrink(Block& block) {
    for (size_t at = block.size(); at-- > 0;) {
      if (!expressions_ && (splice(block, at, {}) || unwrap(block, at))) continue;
      Statement& statement = block[at];
      if (expressions_ && statement.kind != Kind::Case)
        for (Expr& value : statement.values) shrink(value);
      shrink(statement.body);
      if (statement.kind == Kind::If) shrink(statement.otherwise);
    }
  }

  void shrink(Expr& expr) {
    for (const Expr& operand : std::vector(expr.operands))
      if (operand.type == expr.type && replace(expr, operand)) return shrink(expr);
    if (!expr.operands.empty() && expr.type != Type::UInt4 && replace(expr, Expr{Op::Constant, expr.type, 1})) return;
    for (Expr& operand : expr.operands) shrink(operand);
  }

  Kernel kernel_;
  Trial best_;
  const std::function<bool(const Trial&)>& fails_;
  unsigned attempts_;
  bool expressions_ = false;
};

} // namespace

Trial shrink(Trial trial, const std::function<bool(const Trial&)>& fails, unsigned attempts) {
  return Shrinker(std::move(trial), fails, attempts).run();
}

} // namespace metalloid::test::random
