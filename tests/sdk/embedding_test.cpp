// The ways to put a file into a program, and to read it back.
#include "sdk_rig.hpp"

namespace metalloid::test {
namespace {

class Embedding : public SdkRig {
protected:
  Embedding() {
    save("my \"file\"", "first");
    save("second", "second");
  }
};

TEST_F(Embedding, ASectionIsReadBackInEveryWay) {
  save("a.c", R"(#include <mach-o/dyld.h>
    #include <mach-o/getsect.h>
    #include <mach-o/ldsyms.h>
    #include <stdio.h>
    extern const char start[] __asm("section$start$seg$one"), end[] __asm("section$end$seg$one");
    __attribute__((used, retain, section("__DATA,__own,regular"))) static char own[3] = {'o', 'w', 'n'};
    int main(void) {
      unsigned long size = 9;
      const uint8_t* bytes = getsectiondata(&_mh_execute_header, "seg", "one", &size);
      printf("%.*s %.*s ", (int)size, bytes, (int)(end - start), start);
      const struct section_64* two = getsectbyname("__TEXT", "__two");
      printf("%.*s ", (int)two->size, (const char*)two->addr + _dyld_get_image_vmaddr_slide(0));
      bytes = getsectiondata((const struct mach_header_64*)_dyld_get_image_header(0), "__DATA", "__own", &size);
      printf("%.*s ", (int)size, bytes);
      const char* absent = getsectdata("seg", "on", &size);
      printf("%d %lu", absent != NULL, size);
    })");
  for (const std::string options : {"-Wall -dead_strip -s", "-O2 -flto -fuse-ld=lld -dead_strip"})
    EXPECT_EQ(resultOf("cc a.c '-Wl,-sectcreate,seg,one,my \"file\"' -sectcreate __TEXT __two second " + options),
              "first first second own 0 0");
}

TEST_F(Embedding, ALibraryHasSectionsOfItsOwn) {
  save("part.c", R"(#include <mach-o/getsect.h>
    #include <mach-o/ldsyms.h>
    const void* part(unsigned long* size) { return getsectiondata(&_mh_dylib_header, "a", "b", size); })");
  save("main.c", R"(#include <stdio.h>
    const char* part(unsigned long* size);
    int main(void) {
      unsigned long size;
      const char* bytes = part(&size);
      printf("%.*s", (int)size, bytes);
    })");
  EXPECT_EQ(resultOf("cc -c part.c && cc -Werror -dynamiclib part.o -sectcreate a b second -o libpart.dylib &&"
                     "cc main.c -L. -lpart -sectcreate a b part.c"),
            "second");
}

TEST_F(Embedding, AMissingFileIsNamed) {
  EXPECT_EQ(refusalOf("cc a.o -Wl,-sectcreate,a,b,absent"),
            "cc: error: cannot read 'absent' for -sectcreate: No such file or directory\n");
}

TEST_F(Embedding, MachOAssemblyDefinesNamesForC) {
  save("main.c", R"(#include <stdio.h>
    extern const char blob[], blob_end[];
    int main(void) { printf("%.*s %d", (int)(blob_end - blob), blob, (int)((long)blob % 16)); })");
  const std::string body = ".globl _blob\r\n_blob: .incbin \"second\"\r\n\t.global\t_blob_end\r\n_blob_end:";
  for (const std::string opening :
       {".section __DATA,__blob\n.byte 0\n.align 4\n", "\xEF\xBB\xBF.section __TEXT, __const, regular\n.p2align 4\n",
        ".const_data\n.private_extern _blob\n.align 4\n", ".data\n.balign 16\n"}) {
    save("blob.s", opening + body);
    EXPECT_EQ(resultOf("cc -c blob.s && cc blob.o main.c"), "second 0") << opening;
  }
  EXPECT_EQ(resultOf("METALLOID_CLANG=clang-14 cc blob.s main.c"), "second 0");

  save("inline.c", R"C(#define EMBED(name, file) __asm__(".section __DATA,__const\n.align 4\n.globl\t_" #name "\n" \
      "_" #name ":\n.incbin \"" file "\"\n.globl _" #name "_end\n_" #name "_end:\n.text\n")
    EMBED(blob, "second");
    _Static_assert(__LINE__ == 4, "");)C");
  EXPECT_EQ(resultOf("cc -O2 inline.c main.c"), "second 0");
}

TEST_F(Embedding, AMistakeInAssemblyIsReportedAtItsLine) {
  save("blob.s", ".section __DATA,__blob\n.globl _blob\n.incbin \"absent\"\n");
  EXPECT_TRUE(contains(refusalOf("cc -c blob.s"), {"blob.s:3:", "absent"}));
}

} // namespace
} // namespace metalloid::test
