#include "print.hpp"

#include <fmt/args.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace metalloid::test::random {
namespace {

const std::map<Op, const char*> patterns = {
    {Op::Vector, "uint4({}, {}, {}, {})"},
    {Op::Not, "!{}"},
    {Op::LogicalAnd, "({} && {})"},
    {Op::LogicalOr, "({} || {})"},
    {Op::Choose, "({} ? {} : {})"},
    {Op::Add, "({} + {})"},
    {Op::Subtract, "({} - {})"},
    {Op::Multiply, "({} * {})"},
    {Op::Divide, "({} / {})"},
    {Op::Remainder, "({} % {})"},
    {Op::And, "({} & {})"},
    {Op::Or, "({} | {})"},
    {Op::Xor, "({} ^ {})"},
    {Op::ShiftLeft, "({} << {})"},
    {Op::ShiftRight, "({} >> {})"},
    {Op::Min, "min({}, {})"},
    {Op::Max, "max({}, {})"},
    {Op::FloatProduct, "uint(float({}) * float({}))"},
    {Op::Less, "({} < {})"},
    {Op::LessEqual, "({} <= {})"},
    {Op::Equal, "({} == {})"},
    {Op::NotEqual, "({} != {})"},
    {Op::SimdSum, "simd_sum({})"},
    {Op::SimdMin, "simd_min({})"},
    {Op::SimdMax, "simd_max({})"},
    {Op::SimdXor, "simd_xor({})"},
    {Op::SimdInclusiveSum, "simd_prefix_inclusive_sum({})"},
    {Op::SimdExclusiveSum, "simd_prefix_exclusive_sum({})"},
    {Op::SimdBallot, "uint(static_cast<simd_vote::vote_t>(simd_ballot({})))"},
    {Op::SimdAny, "simd_any({})"},
    {Op::SimdAll, "simd_all({})"},
    {Op::SimdIsFirst, "simd_is_first()"},
    {Op::SimdBroadcastFirst, "simd_broadcast_first({})"},
    {Op::SimdShuffle, "simd_shuffle({}, {})"},
    {Op::SimdShuffleXor, "simd_shuffle_xor({}, {})"},
    {Op::SimdShuffleUp, "simd_shuffle_up({}, {})"},
    {Op::SimdShuffleDown, "simd_shuffle_down({}, {})"},
};

const std::map<Op, const char*> atomicNames = {{Op::Add, "add"}, {Op::Subtract, "sub"}, {Op::And, "and"},
                                               {Op::Or, "or"},   {Op::Xor, "xor"},      {Op::Min, "min"},
                                               {Op::Max, "max"}};

constexpr std::array barrierFlags{"mem_none", "mem_threadgroup", "mem_device"};

std::string elementType(const Array& array) {
  return std::string(array.atomic ? "atomic_" : "") + facts(array.type).name;
}

std::string pointerTo(const Array& array) {
  constexpr std::array spaces{"const device", "constant", "device", "threadgroup", "thread"};
  return fmt::format("{} {}* {}", spaces[size_t(array.space)], elementType(array), array.name);
}

class Printer {
public:
  explicit Printer(const Kernel& kernel) : kernel_(kernel) {}

  std::string print() {
    const Launch& launch = kernel_.launch;
    line("// dispatchThreads({}) in threadgroups of ({}), u = {}", fmt::join(launch.threads, ", "),
         fmt::join(launch.groupSize, ", "), launch.parameter);
    for (size_t helper = 0; helper < kernel_.helpers.size(); ++helper) printHelper(helper);
    printMain();
    return text_;
  }

private:
  template <class... Parts> void line(fmt::format_string<Parts...> pattern, Parts&&... parts) {
    text_ += std::string(2 * depth_, ' ') + fmt::format(pattern, std::forward<Parts>(parts)...) + '\n';
  }

  const std::string& name(size_t variable) const { return kernel_.variables[variable].name; }

  // What every helper is handed besides its two arguments.
  std::string context(bool declared) {
    std::string list;
    for (size_t id = Index; id < BuiltinCount; ++id) list += (declared ? ", uint " : ", ") + variable(id);
    for (const Array& array : kernel_.arrays) list += ", " + (declared ? pointerTo(array) : array.name);
    return list;
  }

  void printHelper(size_t id) {
    const Function& helper = kernel_.helpers[id];
    line("uint {}_f{}(uint {}, uint {}{}) {{", kernel_.name(), id, name(helper.locals[0]), name(helper.locals[1]),
         context(true));
    printBody(helper, 2);
  }

  void printMain() {
    line("kernel void {}(constant uint& u [[buffer(0)]],", kernel_.name());
    for (size_t id = 0; id < kernel_.arrays.size(); ++id) {
      const Array& array = kernel_.arrays[id];
      if (!array.isBuffer()) continue;
      line("    {} [[buffer({})]], // {} elements{}", pointerTo(array), id + 1, array.length,
           array.storage == id ? "" : ", the same as " + kernel_.arrays[array.storage].name);
    }
    line("    uint3 position [[thread_position_in_grid]], uint3 place [[thread_position_in_threadgroup]],");
    line("    uint3 group [[threadgroup_position_in_grid]], uint3 size [[threads_per_threadgroup]],");
    line("    uint t [[thread_index_in_threadgroup]], uint lane [[thread_index_in_simdgroup]],");
    line("    uint simd [[simdgroup_index_in_threadgroup]]) {{");
    for (const Array& array : kernel_.arrays)
      if (!array.isBuffer())
        line("  {}{} {}[{}];", array.space == Space::Threadgroup ? "threadgroup " : "", elementType(array), array.name,
             array.length);
    printBody(kernel_.main, 0);
  }

  // Declares only the locals that the body names, which keeps a shrunken kernel short.
  void printBody(const Function& function, size_t arguments) {
    const size_t start = text_.size();
    named_.clear();
    print(function.body);
    line("}}");
    std::string declarations;
    for (size_t local = arguments; local < function.locals.size(); ++local) {
      const size_t id = function.locals[local];
      if (named_.contains(id))
        declarations += fmt::format(" {} {} = 0;", facts(kernel_.variables[id].type).name, name(id));
    }
    text_.insert(start, " " + declarations + '\n');
  }

  std::string variable(size_t id) {
    named_.insert(id);
    return name(id);
  }

  std::string element(size_t array, const Expr& index) {
    return fmt::format("{}[{}]", kernel_.arrays[array].name, bare(index));
  }

  std::string text(const Expr& expr) {
    const auto& operands = expr.operands;
    switch (expr.op) {
    case Op::Constant:
      return expr.type == Type::UInt ? fmt::format("{}u", expr.id)
                                     : fmt::format("{}({})", facts(expr.type).name, expr.id);
    case Op::Variable: return variable(expr.id);
    case Op::Load:
      if (!kernel_.arrays[expr.id].atomic) return element(expr.id, operands[0]);
      return fmt::format("atomic_load_explicit(&{}, memory_order_relaxed)", element(expr.id, operands[0]));
    case Op::Call:
      return fmt::format("{}_f{}({}, {}{})", kernel_.name(), expr.id, text(operands[0]), text(operands[1]),
                         context(false));
    case Op::Cast: return fmt::format("{}({})", facts(expr.type).name, bare(operands[0]));
    case Op::Component: return fmt::format("uint({}.{})", text(operands[0]), "xyzw"[expr.id]);
    default:
      fmt::dynamic_format_arg_store<fmt::format_context> parts;
      for (const Expr& operand : operands) parts.push_back(text(operand));
      return fmt::vformat(patterns.at(expr.op), parts);
    }
  }

  // Without the parentheses that an operand would need.
  std::string bare(const Expr& expr) {
    const std::string whole = text(expr);
    return whole.starts_with('(') ? whole.substr(1, whole.size() - 2) : whole;
  }

  std::string assignment(const Statement& statement) {
    return variable(statement.target) + " = " + bare(statement.values[0]);
  }

  void print(const Block& block) {
    ++depth_;
    for (const Statement& statement : block) print(statement);
    --depth_;
  }

  void printStore(const Statement& statement) {
    const auto& values = statement.values;
    const std::string place = element(statement.target, values[0]), value = bare(values[1]);
    if (statement.kind == Kind::Atomic)
      line("{}atomic_fetch_{}_explicit(&{}, {}, memory_order_relaxed);",
           values.size() > 2 ? text(values[2]) + " = " : "", atomicNames.at(statement.op), place, value);
    else if (kernel_.arrays[statement.target].atomic)
      line("atomic_store_explicit(&{}, {}, memory_order_relaxed);", place, value);
    else
      line("{} = {};", place, value);
  }

  void print(const Statement& statement) {
    const auto first = [&](const char* otherwise = "") {
      return statement.values.empty() ? otherwise : bare(statement.values[0]);
    };
    switch (statement.kind) {
    case Kind::Assign: return line("{};", assignment(statement));
    case Kind::Store:
    case Kind::Atomic: return printStore(statement);
    case Kind::Break: return line("break;");
    case Kind::Continue: return line("continue;");
    case Kind::Return: return line("return{};", statement.values.empty() ? "" : " " + first());
    case Kind::Barrier: return line("threadgroup_barrier(mem_flags::{});", barrierFlags[statement.target]);
    case Kind::SimdBarrier: return line("simdgroup_barrier(mem_flags::{});", barrierFlags[statement.target]);
    case Kind::If: line("if ({}) {{", first()); break;
    case Kind::For:
      line("for (; {}; {}) {{", first(), statement.otherwise.empty() ? "" : assignment(statement.otherwise[0]));
      break;
    case Kind::While: line("while ({}) {{", first("true")); break;
    case Kind::DoWhile: line("do {{"); break;
    case Kind::Switch: line("switch ({}) {{", first()); break;
    case Kind::Case:
      for (const Expr& label : statement.values) line("case {}:", label.id);
      line("{}{{", statement.values.empty() ? "default: " : "");
      break;
    }
    print(statement.body);
    if (statement.kind == Kind::If && !statement.otherwise.empty()) {
      line("}} else {{");
      print(statement.otherwise);
    }
    line("}}{}", statement.kind == Kind::DoWhile ? " while (" + first() + ");" : "");
  }

  const Kernel& kernel_;
  std::string text_;
  std::set<size_t> named_;
  size_t depth_ = 0;
};

} // namespace

std::string print(const Kernel& kernel) { return Printer(kernel).print(); }

} // namespace metalloid::test::random
