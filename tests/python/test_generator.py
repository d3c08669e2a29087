"""The generator of the Objective-C API refuses a header that leaves out what it needs."""

import subprocess
import sys
from pathlib import Path

import pytest

GENERATOR_FOLDER = Path(__file__).parents[2] / "src/runtime/objective_c"
WIDGET = "class METALLOID_API Widget : public NS::Referencing<Widget> {"


def generate(folder: Path, head: str, members: str) -> subprocess.CompletedProcess[str]:
    (folder / "Metal").mkdir()
    (folder / "Metal/MTLWidget.hpp").write_text(f"namespace MTL {{\n{head}\npublic:\n{members}\n}};\n}}\n")
    command = [sys.executable, "-B", "-m", "generator", str(folder), str(folder), str(folder / "methods.mm")]
    return subprocess.run(command, cwd=GENERATOR_FOLDER, capture_output=True, text=True)


def test_a_class_becomes_a_protocol_with_properties(tmp_path: Path) -> None:
    members = """
        bool isOpen() const;
        bool open() const;
        NS::Array* parts() const; // @of(Widget)
        void setParts(const NS::Array* parts);
        // @selector(newPartWithName:error:) @nullable(name)
        Widget* newPart(const NS::String* name, NS::Error** error);
        void polish(); // @cpp_only
    """
    assert generate(tmp_path, WIDGET + " // @protocol", members).returncode == 0
    assert (
        "@protocol MTLWidget <NSObject>\n"
        "@property(readonly, getter=isOpen) BOOL open;\n"
        "@property(readwrite, copy) NSArray<id<MTLWidget>>* _Nullable parts;\n"
        "- (id<MTLWidget> _Nullable)newPartWithName:(NSString* _Nullable)name "
        "error:(NSError* _Nullable* _Nullable)error;\n"
        "@end\n"
    ) in (tmp_path / "Metal/Metal.h").read_text()


@pytest.mark.parametrize(
    ("members", "problem"),
    [
        ("void move(int x, int y);", "@selector(...) must state"),
        ("int sizeOf(int part);", "@selector(...) must state"),
        ("void move(int x);\nvoid move(float x);", "@selector(...) must state"),
        ("void move(int x, int y); // @selector(move:)", "a colon for each parameter"),
        ("void move(int x); // @selecter(move:)", "@selecter is not an annotation"),
        ("NS::Array* parts() const;", "@of(...) must say"),
        ("std::vector<int> parts() const;", "cannot read this member"),
    ],
)
def test_a_member_with_no_objective_c_form_fails_the_build(tmp_path: Path, members: str, problem: str) -> None:
    outcome = generate(tmp_path, WIDGET + " // @protocol", members)
    assert outcome.returncode == 1
    assert "MTLWidget.hpp:4: error: " in outcome.stderr
    assert problem in outcome.stderr


def test_a_class_must_state_its_kind(tmp_path: Path) -> None:
    assert "MTLWidget.hpp:2: error: a class must be either" in generate(tmp_path, WIDGET, "").stderr
