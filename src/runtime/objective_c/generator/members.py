"""Reads the methods of a class, and gives them selectors and properties."""

from .declarations import Class, Method, Property
from .scope import COLLECTIONS, SIGNATURE, Scope
from .statements import Statement


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def read_method(statement: Statement, scope: Scope) -> Method:
    if not (match := SIGNATURE.fullmatch(statement.head)):
        raise statement.error("cannot read this member")
    result = scope.type(match["result"], statement)
    name = match["name"]
    result.is_nullable = "" in statement.stated("nullable") or name == "label" or name.startswith("new")
    parameters = scope.parameters(match["parameters"], statement)
    if not all(parameter.name for parameter in parameters):
        raise statement.error("a parameter has no name")
    if result.name in COLLECTIONS and not result.elements:
        raise statement.error("@of(...) must say what the collection holds")
    return Method(name, result, parameters, "static" in match["words"], bool(match["const"]))


def selector_of(method: Method, is_overloaded: bool, statement: Statement) -> str:
    if stated := statement.stated("selector"):
        if stated[0].count(":") != len(method.parameters):
            raise statement.error("the selector needs a colon for each parameter")
        return stated[0]
    if not method.parameters:
        return method.name
    # Apple names the argument of a method that returns something: maxAvailableSizeWithAlignment:.
    is_plain = method.name.startswith("set") or (method.result.name in ("void", "bool") and not method.result.pointers)
    if len(method.parameters) == 1 and is_plain and not is_overloaded:
        return method.name + ":"
    raise statement.error("@selector(...) must state the selector of this method")


def find_properties(methods: dict[str, Method]) -> list[Property]:
    """Takes the getters and the setters out of `methods`, which is by selector."""
    properties = []
    for name in [name for name, method in methods.items() if method.is_const and not method.parameters]:
        if name not in methods:
            continue
        # C++ has both isUsed() and used() where Objective-C has the property `used` with the getter `isUsed`.
        if any(prefix + capitalised(name) in methods for prefix in ("is", "are")):
            continue
        getter = methods.pop(name)
        for other in [other for other in methods if name in ("is" + capitalised(other), "are" + capitalised(other))]:
            name = other
            del methods[other]
        setter = methods.pop(f"set{capitalised(name)}:", None)
        if setter:
            getter.result.is_nullable = True
            setter.parameters[0].type = getter.result
        properties.append(Property(name, getter, setter))
    return properties


def read_members(owner: Class, statement: Statement, scope: Scope) -> None:
    members = [(read_method(child, scope), child) for child in statement.children()]
    names = [method.name for method, _ in members]
    methods: dict[str, Method] = {}
    for method, child in members:
        method.selector = selector_of(method, names.count(method.name) > 1, child)
        if methods.setdefault(method.selector, method) is not method:
            raise child.error("another method has the same selector")
    methods.pop("alloc", None)  # NSObject's serves
    owner.properties = find_properties(methods)
    owner.methods = list(methods.values())
