"""What the headers declare. A name is qualified as C++ has it, unless it is called `objc_name`."""

from dataclasses import dataclass, field


@dataclass
class Type:
    name: str
    is_const: bool = False
    pointers: int = 0
    is_array: bool = False
    is_nullable: bool = False  # the outermost pointer, or an array's elements
    elements: list["Type"] = field(default_factory=list)  # of a collection
    signature: list["Parameter"] | None = None  # of a std::function
    result: "Type | None" = None  # the object that one gives its caller to own


@dataclass
class Parameter:
    type: Type
    name: str


@dataclass
class Method:
    name: str
    result: Type
    parameters: list[Parameter]
    is_static: bool
    is_const: bool
    selector: str = ""


@dataclass
class Property:
    name: str
    getter: Method
    setter: Method | None


@dataclass
class Declaration:
    name: str
    objc_name: str

    @property
    def namespace(self) -> str:
        return self.name.partition("::")[0]


@dataclass
class Class(Declaration):
    base: str
    is_protocol: bool
    is_copyable: bool
    properties: list[Property] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)  # those of no property

    @property
    def is_array(self) -> bool:
        """Such a protocol needs no class of its own."""
        return self.base == "NS::Array"


@dataclass
class Enum(Declaration):
    underlying: str
    enumerators: list[str]  # as Objective-C code
    are_options: bool


@dataclass
class Struct(Declaration):
    fields: list[str]  # as Objective-C code


@dataclass
class Alias(Declaration):
    type: Type


@dataclass
class Constant(Declaration):
    type: Type
    value: str | None  # as Objective-C code, if the header has it


@dataclass
class Function(Declaration):
    result: Type
    parameters: list[Parameter]
    value: str | None  # what it returns as Objective-C code, if the header defines it


# By name, and with each after those that it depends on.
Api = dict[str, Declaration]
