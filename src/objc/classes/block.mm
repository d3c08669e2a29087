#include "objc/memory/block_literal.hpp"

#include <Block.h>
#include <objc/NSObject.h>

using metalloid::objc::BlockLiteral;

@interface NSBlock : NSObject
@end

@implementation NSBlock

- (id)copyWithZone:(struct _NSZone*)zone {
  return Block_copy(self);
}

- (void)invoke {
  ((void (^)())(id)self)();
}

- (void)dealloc {
  const auto* literal = reinterpret_cast<const BlockLiteral*>(self);
  if (literal->flags & BlockLiteral::hasHelpers) literal->descriptor->dispose(literal);
  [super dealloc];
}

@end
