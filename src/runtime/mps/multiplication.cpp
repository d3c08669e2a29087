#include "mps/kernel.hpp"
#include "mps/matrix.hpp"
#include "mps/widening.hpp"

namespace metalloid::runtime {
namespace {

// What both kinds of product are told before they are encoded.
struct Settings {
  bool transposeLeft = false, transposeRight = false;
  uint64_t rows = 0, columns = 0, inner = 0;
  double alpha = 1, beta = 0;
  MTL::Origin leftOrigin{}, rightOrigin{}, resultOrigin{};
  uint64_t batchStart = 0, batchSize = 0;
};

struct Multiplication : State<MPS::Kernel>, Settings {};

} // namespace

template <> struct State<MPS::MatrixMultiplication> : Multiplication {
  Object* copy() override { return objc::duplicate(*this); }
};

template <> struct State<MPS::MatrixBinaryKernel> : Multiplication {
  Object* copy() override { return objc::duplicate(*this); }
};

template <> struct State<MPS::MatrixVectorMultiplication> : State<MPS::MatrixBinaryKernel> {
  Object* copy() override { return objc::duplicate(*this); }
};

namespace {

struct Argument {
  template <class Public>
  Argument(const Public* handle, const char* name)
      : array(required(handle, name)), role(name), type(array.checkedType(name)) {}

  // Picks the part that takes part, whose sizes are those after any transposition.
  engine::Operand select(Window part, bool isTransposed) {
    if (isTransposed) std::swap(part.rows, part.columns);
    window = part;
    stored = array.operandIn(window, role);
    return isTransposed ? stored.transposed() : stored;
  }

  bool suits(const Argument& result) const {
    return type == result.type || (result.type == engine::Element::Float && sizeOf(type) < sizeof(float));
  }

  engine::Operand widened(CommandBuffer& commands, bool isTransposed) const {
    const engine::Operand floats = widenToFloat(commands, array, window);
    return isTransposed ? floats.transposed() : floats;
  }

  void useIn(CommandBuffer& commands, bool writes) const {
    commands.hold(stateOf(array.buffer), role);
    if (const Range bytes = array.bytesOf(window); !bytes.empty()) commands.use(stateOf(array.buffer), bytes, writes);
  }

  const StridedArray& array;
  const char* role;
  engine::Element type;
  Window window;
  engine::Operand stored;
};

// Whether one matrix has an element in common with another of the same row stride, that starts `distance` later.
bool reaches(const Window& first, const Window& second, uint64_t distance, uint64_t rowStride) {
  const uint64_t row = distance / rowStride, column = distance % rowStride;
  return (row < first.rows && column < first.columns) || (row + 1 < first.rows && column + second.columns > rowStride);
}

// Separate blocks of one matrix are fine. Where the row strides differ, only a common start is noticed.
bool overlap(const Argument& first, const Argument& second) {
  if (first.stored.address > second.stored.address) return overlap(second, first);
  const uint64_t distance = (second.stored.address - first.stored.address) / sizeOf(first.type);
  return distance == 0 || (first.stored.rowStride == second.stored.rowStride &&
                           reaches(first.window, second.window, distance, first.stored.rowStride));
}

void addProduct(CommandBuffer& commands, const Multiplication& kernel, Argument left, Argument right, Argument result) {
  if (!left.suits(result) || !right.suits(result))
    fail("the types differ: the {} is {}, the {} is {}, and the {} is {}", left.role, left.array.typeName(), right.role,
         right.array.typeName(), result.role, result.array.typeName());

  const uint64_t start = kernel.batchStart, available = result.array.matrices - std::min(start, result.array.matrices);
  const uint64_t count = kernel.batchSize > 0 ? kernel.batchSize : available;
  engine::Product product{
      .type = result.type,
      .rows = kernel.rows,
      .columns = kernel.columns,
      .inner = kernel.alpha == 0 ? 0 : kernel.inner, // As in BLAS, not even a NaN in the inputs counts then.
      .matrices = count,
      .left = left.select({kernel.leftOrigin, kernel.rows, kernel.inner, start, count}, kernel.transposeLeft),
      .right = right.select({kernel.rightOrigin, kernel.inner, kernel.columns, start, count}, kernel.transposeRight),
      .result = result.select({kernel.resultOrigin, kernel.rows, kernel.columns, start, count}, false),
      .alpha = kernel.alpha,
      .beta = kernel.beta};
  if (product.rows == 0 || product.columns == 0 || count == 0) return;

  for (const Argument* input : {&left, &right}) {
    input->useIn(commands, false);
    if (product.inner > 0 && input->type == result.type && overlap(*input, result))
      fail("the {} overlaps the {}", result.role, input->role);
  }
  if (count > 1 && reaches(result.window, result.window, product.result.matrixStride, product.result.rowStride))
    fail("the {} overlaps itself: its batch has a stride of {} bytes", result.role, result.array.matrixBytes);
  result.useIn(commands, true);
  if (product.inner > 0 && left.type != result.type) product.left = left.widened(commands, kernel.transposeLeft);
  if (product.inner > 0 && right.type != result.type) product.right = right.widened(commands, kernel.transposeRight);
  commands.batch().commands.emplace_back(std::make_unique<const engine::Product>(product));
}

template <class Public, class Vectors>
void encode(const Public* kernel, MTL::CommandBuffer* target, const MPS::Matrix* left, const Vectors* right,
            const Vectors* result, std::array<const char*, 3> roles) {
  encodeKernel(kernel, target, [&](const Multiplication& self, CommandBuffer& commands) {
    addProduct(commands, self, {left, roles[0]}, {right, roles[1]}, {result, roles[2]});
  });
}

template <class Public> Public* initProduct(Public* kernel, MTL::Device* device, const Settings& settings) {
  return initKernel(kernel, device, [&](Settings& self) { self = settings; });
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define METALLOID_ORIGIN(Class, name, setName, field)                                                                  \
  METALLOID_GETTER(Class, MTL::Origin, name, self.field)                                                               \
  void Class::setName(MTL::Origin origin) {                                                                            \
    with(this, [&](Settings& self) { self.field = origin; });                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

METALLOID_ALLOC(MPS::MatrixMultiplication)
METALLOID_ORIGIN(MPS::MatrixMultiplication, leftMatrixOrigin, setLeftMatrixOrigin, leftOrigin)
METALLOID_ORIGIN(MPS::MatrixMultiplication, rightMatrixOrigin, setRightMatrixOrigin, rightOrigin)
METALLOID_ORIGIN(MPS::MatrixMultiplication, resultMatrixOrigin, setResultMatrixOrigin, resultOrigin)
METALLOID_PROPERTY(MPS::MatrixMultiplication, NS::UInteger, batchStart, setBatchStart)
METALLOID_PROPERTY(MPS::MatrixMultiplication, NS::UInteger, batchSize, setBatchSize)

MPS::MatrixMultiplication* MPS::MatrixMultiplication::init(MTL::Device* device, bool transposeLeft, bool transposeRight,
                                                           NS::UInteger resultRows, NS::UInteger resultColumns,
                                                           NS::UInteger interiorColumns, double alpha, double beta) {
  return initProduct(this, device,
                     {transposeLeft, transposeRight, resultRows, resultColumns, interiorColumns, alpha, beta});
}

MPS::MatrixMultiplication* MPS::MatrixMultiplication::init(MTL::Device* device, NS::UInteger resultRows,
                                                           NS::UInteger resultColumns, NS::UInteger interiorColumns) {
  return init(device, false, false, resultRows, resultColumns, interiorColumns, 1, 0);
}

void MPS::MatrixMultiplication::encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const Matrix* leftMatrix,
                                                      const Matrix* rightMatrix, const Matrix* resultMatrix) {
  encode(this, commandBuffer, leftMatrix, rightMatrix, resultMatrix, {"left matrix", "right matrix", "result matrix"});
}

METALLOID_OBJC_STATE(MPS::MatrixBinaryKernel)
METALLOID_ORIGIN(MPS::MatrixBinaryKernel, primarySourceMatrixOrigin, setPrimarySourceMatrixOrigin, leftOrigin)
METALLOID_ORIGIN(MPS::MatrixBinaryKernel, secondarySourceMatrixOrigin, setSecondarySourceMatrixOrigin, rightOrigin)
METALLOID_ORIGIN(MPS::MatrixBinaryKernel, resultMatrixOrigin, setResultMatrixOrigin, resultOrigin)
METALLOID_PROPERTY(MPS::MatrixBinaryKernel, NS::UInteger, batchStart, setBatchStart)
METALLOID_PROPERTY(MPS::MatrixBinaryKernel, NS::UInteger, batchSize, setBatchSize)

METALLOID_ALLOC(MPS::MatrixVectorMultiplication)

MPS::MatrixVectorMultiplication* MPS::MatrixVectorMultiplication::init(MTL::Device* device, bool transpose,
                                                                       NS::UInteger rows, NS::UInteger columns,
                                                                       double alpha, double beta) {
  return initProduct(this, device, {transpose, false, rows, 1, columns, alpha, beta});
}

MPS::MatrixVectorMultiplication* MPS::MatrixVectorMultiplication::init(MTL::Device* device, NS::UInteger rows,
                                                                       NS::UInteger columns) {
  return init(device, false, rows, columns, 1, 0);
}

void MPS::MatrixVectorMultiplication::encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer,
                                                            const Matrix* inputMatrix, const Vector* inputVector,
                                                            const Vector* resultVector) {
  encode(this, commandBuffer, inputMatrix, inputVector, resultVector,
         {"input matrix", "input vector", "result vector"});
}
