"""Reads the declarations of the C++ headers."""

import re
from collections.abc import Iterator
from pathlib import Path

from .declarations import Alias, Api, Class, Constant, Declaration, Enum, Function, Struct
from .members import read_members
from .scope import NAME, SIGNATURE, Scope, foreign_name, split_list
from .statements import Statement, statements

CLASS = re.compile(rf"class METALLOID_API (?P<name>\w+) : public NS::(?P<kind>\w+)<\w+(?:, (?P<base>{NAME}))?>")
ENUM = re.compile(rf"enum (?P<name>\w+) : (?P<underlying>{NAME})")
OPTIONS = re.compile(r"enum : (?P<name>\w+)")
STRUCT = re.compile(r"struct (?P<name>\w+)")
ALIAS = re.compile(r"using (?P<name>\w+) = (?P<type>.*)")
CONSTANT = re.compile(r"(?:METALLOID_API extern|inline constexpr) (?P<type>[^=(]*) (?P<name>\w+)(?: = (?P<value>.*))?")
FORMS = (CLASS, ENUM, OPTIONS, STRUCT, ALIAS, CONSTANT, SIGNATURE)

Form = re.Match[str]


def in_order(headers: list[Path]) -> list[Path]:
    """The headers, each after those among them that it includes."""
    ordered: dict[Path, None] = {}

    def add(header: Path) -> None:
        if header in headers and header not in ordered:
            for name in re.findall(r'#include "(.*)"', header.read_text()):
                add((header.parent / name).resolve())
            ordered[header] = None

    for header in headers:
        add(header)
    return list(ordered)


def forms_in(header: Path) -> Iterator[tuple[str, Form, Statement]]:
    """Each declaration of the header, with its namespace."""
    for outer in statements(header.read_text(), str(header)):
        if not outer.head.startswith("namespace "):
            raise outer.error("this must be in a namespace, which gives the prefix of its name")
        for statement in outer.children():
            if re.fullmatch(r"(class|struct) \w+", statement.head) and statement.body is None:
                continue
            if not (form := next(filter(None, (pattern.fullmatch(statement.head) for pattern in FORMS)), None)):
                raise statement.error("cannot read this declaration")
            yield outer.head.removeprefix("namespace "), form, statement


def enumerators_of(statement: Statement) -> list[str]:
    return split_list(re.sub("//.*", "", statement.body or ""))


def objc_names_in(namespace: str, form: Form, statement: Statement) -> dict[str, str]:
    name = form["name"]
    stem = name.removesuffix("Function") if "std::function" in statement.head and form.re is ALIAS else name
    names = {f"{namespace}::{name}": next(iter(statement.stated("name")), namespace + stem)}
    if form.re in (ENUM, OPTIONS):
        for enumerator in enumerators_of(statement):
            names[f"{namespace}::{enumerator.split()[0]}"] = namespace + enumerator.split()[0]
    return names


def read_class(name: str, form: Form, statement: Statement, scope: Scope) -> Class:
    base = scope.qualified(form["base"] or "NS::Object")
    result = Class(name, scope.objc_names[name], base, bool(statement.stated("protocol")), form["kind"] == "Copying")
    read_members(result, statement, scope)
    must_be_interface = result.is_copyable or any(member.head.startswith("static ") for member in statement.children())
    if result.is_protocol == (must_be_interface or bool(statement.stated("interface"))):
        raise statement.error("a class must be either a @protocol or an @interface")
    return result


def read_function(name: str, objc_name: str, form: Form, statement: Statement, scope: Scope) -> Function:
    result, value = scope.type(form["result"], statement), None
    result.is_nullable = "" in statement.stated("nullable")
    if statement.body is not None:
        if not (returned := re.fullmatch(r"return ([^;]*);", scope.translated(statement.body))):
            raise statement.error("a function that a header defines must be one return statement")
        value = returned[1]
    return Function(name, objc_name, result, scope.parameters(form["parameters"], statement), value)


def read_struct(name: str, statement: Statement, scope: Scope) -> Iterator[Declaration]:
    """The structure, and a function for each of its static methods: Size::Make is MTLSizeMake."""
    objc_name, members = scope.objc_names[name], list(statement.children())
    fields = [
        scope.translated(member.head if member.body is None else f"{member.head} {{ {member.body} }}")
        for member in members
        if "(" not in member.head
    ]
    yield Struct(name, objc_name, fields)
    for member in members:
        if (form := SIGNATURE.fullmatch(member.head)) and "static" in form["words"]:
            yield read_function(f"{name}::{form['name']}", objc_name + form["name"], form, member, scope)


def read_declaration(form: Form, statement: Statement, scope: Scope, api: Api) -> Iterator[Declaration]:
    name = scope.qualified(form["name"])
    objc_name = scope.objc_names[name]
    if form.re is CLASS:
        yield read_class(name, form, statement, scope)
    elif form.re in (ENUM, OPTIONS):
        alias = api.get(name)
        underlying = alias.type.name if isinstance(alias, Alias) else form["underlying"]
        enumerators = [scope.translated(enumerator) for enumerator in enumerators_of(statement)]
        yield Enum(name, objc_name, foreign_name(underlying), enumerators, form.re is OPTIONS)
    elif form.re is STRUCT:
        yield from read_struct(name, statement, scope)
    elif form.re is ALIAS:
        yield Alias(name, objc_name, scope.type(form["type"], statement))
    elif form.re is CONSTANT:
        value = form["value"] and scope.translated(form["value"])
        yield Constant(name, objc_name, scope.type(form["type"], statement), value)
    else:
        yield read_function(name, objc_name, form, statement, scope)


def read_api(headers: list[Path]) -> Api:
    forms = [form for header in in_order([header.resolve() for header in headers]) for form in forms_in(header)]
    objc_names = {name: objc_name for form in forms for name, objc_name in objc_names_in(*form).items()}
    api: Api = {}
    for namespace, form, statement in forms:
        for declaration in read_declaration(form, statement, Scope(namespace, objc_names), api):
            if declaration.name in api and form.re is not OPTIONS:
                raise statement.error("C has no overloads, so one of the two must be @cpp_only")
            api[declaration.name] = declaration
    return api
