"""Writes the Objective-C header of a framework."""

from collections.abc import Iterator

from .declarations import Alias, Api, Class, Constant, Declaration, Enum, Function, Property, Struct
from .spelling import in_objc, is_object, method_head, parameters_in_objc, result_in_objc

COPIED = ("NS::Array", "NS::Dictionary", "NS::String", "NS::URL")
PROLOGUE = """#pragma once

{imports}
#include <dispatch/dispatch.h>

#define MTL_TENSOR_MAX_RANK 16

// As in C++, a structure is made from a flat list of values.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmissing-braces"
NS_ASSUME_NONNULL_BEGIN
"""
EPILOGUE = """
NS_ASSUME_NONNULL_END
#pragma clang diagnostic pop"""


def property_line(property: Property, api: Api) -> str:
    type, attributes = property.getter.result, ["readwrite" if property.setter else "readonly"]
    if property.setter and is_object(type, api):
        held = api.get(type.name)
        attributes.append("copy" if type.name in COPIED or (isinstance(held, Class) and held.is_copyable) else "strong")
    if property.getter.selector != property.name:
        attributes.append(f"getter={property.getter.selector}")
    return f"@property({', '.join(attributes)}) {in_objc(type, api, property.name)};"


def class_lines(owner: Class, api: Api) -> Iterator[str]:
    base = api[owner.base].objc_name if owner.base in api else "NSObject"
    if owner.is_protocol:
        yield f"@protocol {owner.objc_name} <{base}{', NSFastEnumeration' * owner.is_array}>"
    else:
        yield f"@interface {owner.objc_name} : {base}{' <NSCopying>' * owner.is_copyable}"
    for property in owner.properties:
        yield property_line(property, api)
    for method in owner.methods:
        yield method_head(method, result_in_objc(method, api), api) + ";"
    yield "@end"


def function_head(function: Function, result: str, api: Api) -> str:
    return f"{result} {function.objc_name}({parameters_in_objc(function.parameters, api)})"


def function_line(function: Function, api: Api) -> str:
    result = in_objc(function.result, api)
    if function.value is not None:
        value = f"({result}){function.value}" if function.value.startswith("{") else function.value
        return f"NS_INLINE {function_head(function, result, api)} {{ return {value}; }}"
    is_owned = is_object(function.result, api) and any(word in function.name for word in ("Create", "Copy"))
    return f"FOUNDATION_EXPORT {function_head(function, result, api)}{' NS_RETURNS_RETAINED' * is_owned};"


def declaration_lines(declaration: Declaration, api: Api) -> Iterator[str]:
    name = declaration.objc_name
    match declaration:
        case Class():
            yield from class_lines(declaration, api)
        case Enum():
            macro = "NS_OPTIONS" if declaration.are_options else "NS_ENUM"
            yield f"typedef {macro}({declaration.underlying}, {name}) {{"
            yield from (f"  {enumerator}," for enumerator in declaration.enumerators)
            yield "};"
        case Struct():
            yield "typedef struct {"
            yield from (f"  {field};" for field in declaration.fields)
            yield f"}} {name};"
        case Alias():
            yield f"typedef {'__autoreleasing ' * ('Autoreleased' in name)}{in_objc(declaration.type, api, name)};"
        case Constant(value=None):
            yield f"FOUNDATION_EXPORT {in_objc(declaration.type, api)} const {name};"
        case Constant():
            yield f"#define {name} (({in_objc(declaration.type, api)})({declaration.value}))"
        case Function():
            yield function_line(declaration, api)


def header_lines(namespace: str, imported: list[str], api: Api) -> Iterator[str]:
    declarations = [declaration for declaration in api.values() if declaration.namespace == namespace]
    classes = [declaration for declaration in declarations if isinstance(declaration, Class)]
    yield PROLOGUE.format(imports="\n".join(f"#import <{header}>" for header in imported))
    yield from (f"{'@protocol' if each.is_protocol else '@class'} {each.objc_name};" for each in classes)
    for declaration in declarations:
        yield ""
        yield from declaration_lines(declaration, api)
    yield EPILOGUE
