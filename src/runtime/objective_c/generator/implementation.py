"""Writes the Objective-C++ source in which each method calls its C++ twin."""

from collections.abc import Iterator

from .declarations import Api, Class, Constant, Function, Method, Parameter, Type
from .header import function_head
from .spelling import in_cpp, in_objc, method_head, result_in_objc

PROLOGUE = """#include "objective_c/bridge.hpp"

// Callers such as ctypes read all 32 bits of a BOOL, so the methods return an int.
#pragma clang diagnostic ignored "-Wmismatched-return-types"

using namespace metalloid::runtime;

NS_ASSUME_NONNULL_BEGIN"""


def class_name(owner: Class) -> str:
    """A protocol has one class that adopts it, which programs do not see."""
    return "_Metalloid" + owner.objc_name.removeprefix("MTL") if owner.is_protocol else owner.objc_name


def call(callee: str, parameters: list[Parameter], result: Type, objc_result: str) -> str:
    arguments = ", ".join(f"bridged<{in_cpp(parameter.type)}>({parameter.name})" for parameter in parameters)
    if in_cpp(result) == "void":
        return f"{{ {callee}({arguments}); }}"
    return f"{{ return bridged<{objc_result}>({callee}({arguments})); }}"


def method_line(method: Method, owner: Class, api: Api) -> str:
    callee = f"{owner.name}::{method.name}" if method.is_static else f"bridged<{owner.name}*>(self)->{method.name}"
    result = "int" if in_cpp(method.result) == "bool" else result_in_objc(method, api)
    body = call(callee, method.parameters, method.result, "id" if result == "instancetype" else result)
    return f"{method_head(method, result, api)} {body}"


def class_lines(owner: Class, api: Api) -> Iterator[str]:
    name, base = class_name(owner), api.get(owner.base)
    if owner.is_protocol:
        yield f"@interface {name} : {class_name(base) if isinstance(base, Class) else 'NSObject'} <{owner.objc_name}>"
        yield "@end"
    yield f"@implementation {name}"
    if owner.is_copyable:
        yield "- (id)copyWithZone:(NSZone*)zone { return copyOf(self); }"
    accessors = [method for each in owner.properties for method in (each.getter, each.setter) if method]
    for method in accessors + owner.methods:
        yield method_line(method, owner, api)
    yield "@end"
    yield f"METALLOID_OBJC_CLASS_OF_HANDLE({owner.name}, {name})"


def implementation_lines(api: Api) -> Iterator[str]:
    yield PROLOGUE
    for declaration in api.values():
        match declaration:
            case Class(is_array=False):
                yield ""
                yield from class_lines(declaration, api)
            case Constant(value=None):
                type = in_objc(declaration.type, api)
                yield f"{type} const {declaration.objc_name} = bridged<{type}>({declaration.name});"
            case Function(value=None):
                result = in_objc(declaration.result, api)
                body = call(declaration.name, declaration.parameters, declaration.result, result)
                yield f"{function_head(declaration, result, api)} {body}"
    yield "NS_ASSUME_NONNULL_END"
