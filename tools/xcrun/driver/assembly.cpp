#include "driver/assembly.hpp"

#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include <unistd.h>

namespace metalloid::sdk {
namespace {

// Directives become calls of these macros, so that their operands may come from the preprocessor. A name is exported
// without its underscore too, since that is how C spells it on ELF.
constexpr std::string_view symbolMacros = R"(
.macro macho_global name
  .globl _\name, \name
  .set \name, _\name
.endm
)";

constexpr std::string_view machOMacros = R"(
.macro macho_hidden name
  macho_global \name
  .hidden _\name, \name
.endm
.macro macho_section directive, segment, section, attributes:vararg
  .ifc \segment,__TEXT
    \directive "\segment,\section", "ax", @progbits
  .else
    \directive "\segment,\section", "aw", @progbits
  .endif
.endm
.macro .const
  .section .rodata
.endm
.macro .cstring
  .section .rodata
.endm
.macro .const_data
  .section .data.rel.ro, "aw"
.endm
.macro .align operands:vararg
  .p2align \operands
.endm
.macro .subsections_via_symbols
.endm
.macro .build_version operands:vararg
.endm
)";

// Inside a string of C, a tab may be an escape.
const std::string blanks = "([[:blank:]]|\\\\t)+";

bool matches(llvm::StringRef text, const std::string& pattern) { return llvm::Regex(pattern).match(text); }

bool hasMachODirective(llvm::StringRef text) {
  return matches(text, "\\.(push)?section" + blanks + "__[A-Z_]+ *,|\\.private_extern|\\.subsections_via_symbols|" +
                           "(^|[[:space:]\"])\\.(const|const_data|cstring)[[:space:]\\]");
}

std::string replaced(llvm::StringRef text, const std::string& pattern, llvm::StringRef replacement) {
  const llvm::Regex regex(pattern);
  std::string result;
  for (llvm::SmallVector<llvm::StringRef> found; regex.match(text, &found);) {
    result.append(text.begin(), found[0].begin()) += regex.sub(replacement, found[0]);
    text = text.drop_front(found[0].end() - text.begin());
  }
  return result + text.str();
}

std::string withMacroCalls(llvm::StringRef assembly) {
  std::string text = replaced(assembly, "\\.globa?l" + blanks + "_", "macho_global ");
  text = replaced(text, "\\.private_extern" + blanks + "_", "macho_hidden ");
  return replaced(text, "(\\.(push)?section)" + blanks + "__", "macho_section \\1, __");
}

// Link-time optimisation joins the assembly of several sources.
std::string definedOnce(std::string_view macros) {
  return fmt::format(".ifndef .Lmacho_macros\n.set .Lmacho_macros, 1{}.endif\n", macros);
}

std::string literal(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(text);
  return '"' + escaped + '"';
}

// The length up to the bracket that closes the one before the text.
size_t lengthOfOperands(llvm::StringRef text) {
  int depth = 1;
  return text.take_until([&](char letter) { return (depth += int(letter == '(') - int(letter == ')')) == 0; }).size();
}

constexpr std::string_view noExecutableStack = "\n.section .note.GNU-stack, \"\", @progbits\n";

} // namespace

std::string assemblyOfSections(const Words& values) {
  std::string assembly;
  for (size_t at = 0; at < values.size(); at += 3) {
    const std::string &segment = values[at], &section = values[at + 1], &file = values[at + 2];
    if (access(file.c_str(), R_OK) != 0) fail("cannot read '{}' for -sectcreate: {}", file, std::strerror(errno));
    // R keeps the section although nothing refers to it. The two symbols are those that Apple's linker defines.
    assembly += fmt::format(".section {0}, \"awR\", @progbits\n.p2align 4\n.globl {1}, {2}\n.hidden {1}, {2}\n"
                            "{1}:\n.incbin {3}\n{2}:\n",
                            literal(fmt::format("{},{}", segment, section)),
                            literal(fmt::format("section$start${}${}", segment, section)),
                            literal(fmt::format("section$end${}${}", segment, section)), literal(file));
  }
  return assembly += noExecutableStack;
}

std::optional<std::string> portedAssembly(const std::string& assembly) {
  if (matches(assembly, "__APPLE__|__MACH__|__ELF__|__linux__")) return std::nullopt;
  const bool isMachO = hasMachODirective(assembly);
  const bool embedsUnderUnderscores =
      matches(assembly, "\\.incbin") && !matches(assembly, "\\.globa?l[[:blank:]]+[^_[:blank:]]|_binary_|%|@");
  if (!isMachO && !embedsUnderUnderscores) return std::nullopt;
  return fmt::format("{}#line 1\n{}{}", definedOnce(fmt::format("{}{}", symbolMacros, isMachO ? machOMacros : "")),
                     withMacroCalls(assembly), noExecutableStack);
}

std::optional<std::string> portedInlineAssembly(const std::string& source) {
  if (source.find(".incbin") == source.npos) return std::nullopt;
  const llvm::Regex opening("(^|[^[:alnum:]_])(asm|__asm|__asm__)[[:space:]]*(volatile|__volatile__)?[[:space:]]*\\(");
  std::string ported;
  bool isMachO = false;
  llvm::StringRef rest = source;
  for (llvm::SmallVector<llvm::StringRef> found; opening.match(rest, &found);) {
    ported.append(rest.begin(), found[0].end());
    rest = rest.drop_front(found[0].end() - rest.begin());
    const llvm::StringRef operands = rest.take_front(lengthOfOperands(rest));
    rest = rest.drop_front(operands.size());
    isMachO = isMachO || hasMachODirective(operands);
    ported += isMachO ? withMacroCalls(operands) : operands.str();
  }
  if (!isMachO) return std::nullopt;
  return fmt::format("__asm__({});\n#line 1\n{}{}",
                     literal(definedOnce(fmt::format("{}{}", symbolMacros, machOMacros))), ported, rest.str());
}

} // namespace metalloid::sdk
