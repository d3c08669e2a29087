// The types of what a kernel's arguments point to.
#pragma once

#include "foundation/values.hpp"
#include "ir/reflection.hpp"

#include <Metal/Metal.hpp>

#include <memory>
#include <optional>

namespace metalloid::runtime {

// Whether an argument buffer holds a value of this type as the address of something, or as a resource ID.
inline bool isAddress(ir::DataType type) {
  return type == MTL::DataTypePointer || type == MTL::DataTypeVisibleFunctionTable || type == MTL::DataTypeTensor ||
         type == MTL::DataTypeTexture || type == MTL::DataTypeSampler;
}

// One type of a table, which it keeps alive.
class TypeView {
public:
  // The table's first.
  explicit TypeView(std::vector<ir::Type> table);

  // The type of the argument itself, which is taken as a pointer.
  static TypeView of(const ir::Argument& argument);

  const ir::Type* operator->() const { return &table_->types[place_]; }
  bool is(MTL::DataType kind) const { return (*this)->dataType == kind; }
  bool isAggregate() const { return is(MTL::DataTypeStruct) || is(MTL::DataTypeArray); }
  TypeView element() const { return at((*this)->element); }

  struct Member;
  std::vector<Member> members() const;

  // In an argument buffer, each scalar, vector, matrix and pointer has an id. These count from the type's first.
  uint64_t idCount() const { return table_->summaries[place_]->idCount; }
  bool isArgumentBuffer() const { return table_->summaries[place_]->isArgumentBuffer; }

private:
  // A type may hold another many times over, so what takes all of its parts to find is found once.
  struct Table {
    struct Summary {
      uint64_t idCount = 0;
      bool isArgumentBuffer = false;
    };

    explicit Table(std::vector<ir::Type> all);
    Summary summarize(uint32_t place);

    std::vector<ir::Type> types;
    std::vector<std::optional<Summary>> summaries;
  };

  TypeView at(uint32_t place) const;

  std::shared_ptr<const Table> table_;
  uint32_t place_ = 0;
};

struct TypeView::Member {
  std::string_view name;
  uint64_t offset, id, idCount;
  TypeView type;
};

// These are autoreleased, and null for a type of another kind.
MTL::StructType* asStruct(const TypeView& type);
MTL::PointerType* asPointer(const TypeView& type);
MTL::TensorReferenceType* asTensor(const TypeView& type);
MTL::TextureReferenceType* asTexture(const TypeView& type);

MTL::BindingAccess bindingAccessOf(ir::TextureAccess access);

} // namespace metalloid::runtime
