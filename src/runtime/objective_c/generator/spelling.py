"""How each language spells a type."""

from dataclasses import replace

from .declarations import Alias, Api, Class, Method, Parameter, Type
from .scope import foreign_name


def resolved(type: Type, api: Api) -> Type:
    """The type with no alias in it."""
    alias = api.get(type.name)
    if not isinstance(alias, Alias):
        return type
    return resolved(replace(alias.type, pointers=alias.type.pointers + type.pointers), api)


def is_object(type: Type, api: Api) -> bool:
    """Whether the type is an object's, or leads to one."""
    type = resolved(type, api)
    is_foundations = type.name.startswith("NS::") and type.name not in ("NS::Integer", "NS::UInteger", "NS::Range")
    return type.pointers > 0 and (is_foundations or isinstance(api.get(type.name), Class))


def in_cpp(type: Type) -> str:
    if type.signature is not None:
        result = in_cpp(type.result) if type.result else "void"
        return f"std::function<{result}({', '.join(in_cpp(parameter.type) for parameter in type.signature)})>"
    array = (" const*" if type.pointers else "*") if type.is_array else ""
    return f"{'const ' * type.is_const}{type.name}{'*' * type.pointers}{array}"


def object_in_objc(type: Type, api: Api) -> str:
    declaration = api.get(type.name)
    if isinstance(declaration, Class):
        return f"id<{declaration.objc_name}>" if declaration.is_protocol else f"{declaration.objc_name}*"
    if type.name == "NS::Object":
        return "id"
    elements = ", ".join(object_in_objc(element, api) for element in type.elements)
    return foreign_name(type.name) + (f"<{elements}>*" if elements else "*")


def in_objc(type: Type, api: Api, name: str = "") -> str:
    """The type where pointers are assumed not to be null, or a declaration of `name` with it."""
    meaning = resolved(type, api)
    can_be_null = meaning.pointers > 0 or meaning.signature is not None
    nullable = " _Nullable" if type.is_nullable and can_be_null else ""
    if type.signature is not None:
        result = f"{object_in_objc(type.result, api)} _Nonnull NS_RETURNS_RETAINED" if type.result else "void"
        return f"{result} (^{f'{nullable} {name}'.strip()})({parameters_in_objc(type.signature, api)})"

    declaration = api.get(type.name)
    if is_object(type, api) and not isinstance(declaration, Alias):
        base, pointers = object_in_objc(type, api), type.pointers - 1
    else:
        base, pointers = declaration.objc_name if declaration else foreign_name(type.name), type.pointers

    if type.is_array:
        nullability = nullable or " _Nonnull" * can_be_null
        return f"const {base}{'*' * pointers}{nullability} {name}[_Nonnull]"
    if pointers and is_object(type, api):
        # An error and a reflection are autoreleased. The caller owns any other object that is returned in this way.
        is_owned = type.name != "NS::Error" and not isinstance(declaration, Alias)
        return f"{base}{' __strong' * is_owned} _Nullable* _Nullable {name}".strip()
    return f"{'const ' * (type.is_const and pointers > 0)}{base}{'*' * pointers}{nullable} {name}".strip()


def parameters_in_objc(parameters: list[Parameter], api: Api) -> str:
    return ", ".join(in_objc(parameter.type, api, parameter.name) for parameter in parameters) or "void"


def result_in_objc(method: Method, api: Api) -> str:
    return "instancetype" if method.name == "init" else in_objc(method.result, api)


def method_head(method: Method, result: str, api: Api) -> str:
    parts = [
        f"{keyword}:({in_objc(parameter.type, api)}){parameter.name}"
        for keyword, parameter in zip(method.selector.split(":"), method.parameters, strict=False)
    ]
    return f"{'+' if method.is_static else '-'} ({result}){' '.join(parts) or method.selector}"
