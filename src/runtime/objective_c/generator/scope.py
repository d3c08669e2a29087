"""Reads the types and the expressions of one namespace."""

import re
from dataclasses import dataclass

from .declarations import Parameter, Type
from .statements import Statement

NAME = r"[A-Za-z_]\w*(?:::\w+)*"
FUNCTION_TYPE = re.compile(r"(?:const )?std::function<(?:void|(\S+)\*)\((.*)\)>&? ?(\w*)")
PLAIN_TYPE = re.compile(rf"(const )?((?:unsigned )?{NAME})(\**)(?: const|&)? ?(\w*)(\[\])?")
SIGNATURE = re.compile(
    rf"(?P<words>(?:(?:METALLOID_API|static|inline|constexpr) )*)(?P<result>(?:const )?{NAME}\**) "
    r"(?P<name>\w+)\((?P<parameters>.*)\)(?P<const> const)?"
)
COLLECTIONS = ("NS::Array", "NS::Dictionary")


def split_list(text: str) -> list[str]:
    """Splits at the commas that are outside parentheses."""
    return [item.strip() for item in re.findall(r"(?:[^,(]|\([^)]*\))+", text) if item.strip()]


def foreign_name(name: str) -> str:
    """What Objective-C calls something that these headers do not declare."""
    return "BOOL" if name == "bool" else name.removeprefix("std::").replace("::", "")


@dataclass
class Scope:
    namespace: str
    objc_names: dict[str, str]  # of all that the headers declare

    def qualified(self, name: str) -> str:
        own = f"{self.namespace}::{name}"
        return own if own in self.objc_names else name

    def translated(self, code: str) -> str:
        """The code with Objective-C's names."""
        code = " ".join(re.sub("//.*", "", code).split())
        return re.sub(
            rf"\b{NAME}", lambda name: self.objc_names.get(self.qualified(name[0]), foreign_name(name[0])), code
        )

    def parameter(self, text: str, statement: Statement) -> Parameter:
        """Reads a type, and the name after it if there is one."""
        if match := FUNCTION_TYPE.fullmatch(text):
            parameters = self.parameters(match[2], statement)
            if any(parameter.type.name == "NS::Error" for parameter in parameters):
                for parameter in parameters:
                    parameter.type.is_nullable = parameter.type.pointers > 0
            result = Type(self.qualified(match[1]), pointers=1) if match[1] else None
            return Parameter(Type("std::function", signature=parameters, result=result), match[3])
        if not (match := PLAIN_TYPE.fullmatch(text)):
            raise statement.error(f"cannot read the type '{text}'")
        type = Type(self.qualified(match[2]), bool(match[1]) and "&" not in text, len(match[3]), bool(match[5]))
        if type.name in COLLECTIONS:
            names = split_list(",".join(statement.stated("of")))
            type.elements = [Type(self.qualified(name), pointers=1) for name in names]
        return Parameter(type, match[4])

    def type(self, text: str, statement: Statement) -> Type:
        return self.parameter(text, statement).type

    def parameters(self, text: str, statement: Statement) -> list[Parameter]:
        parameters = [self.parameter(item.partition(" = ")[0], statement) for item in split_list(text)]
        for parameter in parameters:
            parameter.type.is_nullable |= parameter.name in split_list(",".join(statement.stated("nullable")))
        return parameters
