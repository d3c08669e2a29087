// Values of which only some parts are defined: structs with padding, words, and vectors.
#include "check_rig.hpp"

namespace metalloid::test {
namespace {

class Parts : public CheckRig {
protected:
  // `p` is an array of T in threadgroup memory, whose first four `fill` writes through `x`. `out` is a buffer of T.
  Kinds afterFilling(const std::string& type, const std::string& fill, const std::string& rest) {
    declarations = type + R"(
      template <class To, class From> void assign(To to, From from) { *to = *from; }
      static T through(T value) { return value; })";
    a = zeros(4096);
    return check("threadgroup T p[8]; device T* out = (device T*)a; { threadgroup T& x = p[t];" + fill +
                     "} BARRIER(threadgroup);" + rest,
                 4);
  }

  // Each takes an element of `p` to `out`.
  const std::string copies[5] = {
      "out[t] = p[3 - t];", "p[t + 4] = p[3 - t]; assign(out + t, p + t + 4);",
      "T own = p[3 - t]; b[t] = own.first; out[t] = through(own);",
      "T own[2]; own[t % 2] = p[t]; own[1 - t % 2] = own[t % 2]; out[t] = own[b[t]];",
      "T own = p[0]; for (uint j = 1; j <= t; ++j) if (p[j].first >= own.first) own = p[j]; out[t] = own;"};
};

TEST_F(Parts, ACopyMayTakeInPaddingButNoUnwrittenMember) {
  for (const char* type : {"struct T { half first; bool last; };", "struct T { uchar first; ulong last; };",
                           "struct T { float first; uchar last; T() = default; T(int) {} };",
                           "struct alignas(32) T { short first; char last; };"})
    for (const std::string& copy : copies) {
      EXPECT_EQ(afterFilling(type, "x.first = t; x.last = 1;", copy), clean) << type << copy << text;
      EXPECT_EQ(afterFilling(type, "x.first = t;", copy), unwritten) << type << copy;
    }
}

TEST_F(Parts, PaddingIsFoundInMembersArraysAndUnions) {
  const std::string nested = "struct In { ushort h; uchar c; }; struct T { uchar first; In in[2]; half3 v; };";
  const std::string fill = "x.first = 1; x.v.x = x.v.y = x.v.z = 2; x.in[0].h = x.in[1].h = x.in[0].c = 3;";
  const std::string either = "union T { uchar first; uint4 wide[2]; };";
  for (const std::string& copy : copies) {
    EXPECT_EQ(afterFilling(nested, fill + "x.in[1].c = 4;", copy), clean) << copy << text;
    EXPECT_EQ(afterFilling(nested, fill, copy), unwritten) << copy;
    EXPECT_EQ(afterFilling(either, "x.first = 1;", copy), clean) << copy << text;
  }
  EXPECT_EQ(afterFilling(either, "", copies[0]), unwritten);
}

TEST_F(Parts, ALongCopyIsExcusedForItsPaddingAlone) {
  const std::string type = "struct In { ushort h; uchar c; }; struct T { In in[100]; };";
  const std::string fill = "for (uint j = 0; j < 100; ++j) { x.in[j].h = j;";
  EXPECT_EQ(afterFilling(type, fill + "x.in[j].c = 7; }", copies[1]), clean) << text;
  EXPECT_EQ(static_cast<uint32_t*>(a->contents())[399] & 0xFFFFFF, 7 << 16 | 99);
  EXPECT_EQ(afterFilling(type, fill + "if (j != 77) x.in[j].c = 7; }", copies[1]), unwritten);
}

TEST_F(Parts, AMemberStaysAsWrittenAsItWasThroughCopies) {
  const std::string type = "struct T { uint first; uchar set, unset; };";
  for (const std::string copy : {"p[t + 4] = p[3 - t]; threadgroup T& y = p[t + 4];", "T y = through(p[3 - t]);",
                                 "T own[2]; own[t % 2] = p[t]; thread T& y = own[(t + b[t]) % 2];"}) {
    EXPECT_EQ(afterFilling(type, "x.first = x.set = 1;", copy + "b[t] = y.first + y.set;"), clean) << copy << text;
    EXPECT_EQ(afterFilling(type, "x.first = x.set = 1;", copy + "b[t] = y.unset;"), unwritten) << copy;
  }
}

TEST_F(Parts, AReturnedStructKeepsItsMembersApart) {
  declarations = "struct Row { uint x[3]; }; struct Tile { Row rows[2]; };"
                 "static Tile load(device uint* p) { return {{{p[0], p[1], p[2]}, {p[3], p[4], p[5]}}}; }";
  EXPECT_EQ(check("a[t] = load(b + 251).rows[1].x[t];", 2), dropped);
  EXPECT_EQ(check("a[t] = load(b + 251).rows[1].x[t];", 3), outside);
}

TEST_F(Parts, ACopyKeepsTheBytesOfPadding) {
  declarations = "struct T { uchar c; uint x; ushort h; };";
  const std::vector<uint32_t> words{0x01020304, 0x05060708, 0x090A0B0C};
  a = zeros(3), b = buffer(words);
  EXPECT_EQ(check("T own = *(device T*)b; *(device T*)a = own;", 1), clean);
  EXPECT_EQ(std::memcmp(a->contents(), words.data(), 12), 0);
}

TEST_F(Parts, APartlyWrittenWordIsFollowedToTheByte) {
  const std::string low = "threadgroup ushort* h = (threadgroup ushort*)s; h[2 * t] = 1; BARRIER(threadgroup);";
  for (const char* use :
       {"a[t] = s[t];", "((device uint4*)a)[t] = ((threadgroup uint4*)s)[t / 4];",
        "s[t + 32] = s[t]; a[t] = s[t + 32];", "s[t + 32] = s[t] << 16 | s[t]; a[t] = h[2 * t + 64];"})
    EXPECT_EQ(check(low + use, 8), unwritten) << use;
  for (const std::string copy : {"s[t + 32] = s[t];", "s[t + 32] = t < 9 + b[0] ? s[t] : 0;",
                                 "if (t < 2) ((threadgroup float4*)s)[t + 8] = ((threadgroup float4*)s)[t];"}) {
    EXPECT_EQ(check(low + copy + "BARRIER(threadgroup); a[t] = h[2 * t + 64];", 8), clean) << copy << text;
    EXPECT_EQ(check(low + copy + "BARRIER(threadgroup); a[t] = h[2 * t + 65];", 8), unwritten) << copy;
  }
}

TEST_F(Parts, AnIndexAtRunTimeChoosesOneElementOfAVector) {
  const std::string read = "uint4 v(b[254], b[255], b[256], 0);";
  EXPECT_EQ(check(read + "a[t] = v[t];", 2), dropped);
  EXPECT_EQ(check(read + "a[t] = v[t];", 3), outside);
  EXPECT_TRUE(contains(text, {"'b[256]'"}));
  EXPECT_EQ(check(read + "for (uint j = b[0] + 2; j < 4; ++j) v[j] = 0; ((device uint4*)a)[t] = v;"), dropped);
  EXPECT_EQ(check(read + "for (uint j = b[0] + 3; j < 4; ++j) v[j] = 0; ((device uint4*)a)[t] = v;"), outside);
  EXPECT_EQ(check("uint4 v = t; v[t + 1] = b[256]; a[t] = v.x + v.w;", 2), dropped);
  EXPECT_EQ(check("uint4 v = t; v[t + 1] = b[256]; a[t] = v.x + v.w;", 3), outside);
  EXPECT_EQ(check("a[t] = uint4(1, 2, 3, 4)[b[256]];"), outside);
  const std::string matrix = "float2x2 m(b[253], b[254], b[255], b[256]); a[t] = m[t / 2][t % 2];";
  EXPECT_EQ(check(matrix, 3), dropped);
  EXPECT_EQ(check(matrix, 4), outside);
}

TEST_F(Parts, AVectorAcrossTheEndGivesTheElementsWithin) {
  a = zeros(4), b = buffer(std::vector<uint32_t>{1, 2, 3, 4, 5, 6});
  for (const std::string from : {"b", "(t < 9 ? b : a)"}) {
    const std::string read = "uint4 v = ((device uint4*)" + from + ")[1]; a[t] = v[t];";
    EXPECT_EQ(check(read, 2), dropped) << text;
    EXPECT_EQ(static_cast<uint32_t*>(a->contents())[1], 6);
    EXPECT_EQ(check(read, 3), outside);
  }
  EXPECT_EQ(check("if (g == 0) b[5] = 1; else { uint4 v = ((device uint4*)b)[1]; *a = v[t]; }", 2, 1),
            (Kinds{"error: data race", "warning: dropped read"}));
  const std::string shared = "threadgroup uint few[6]; if (t < 2) few[4 + t] = 9; BARRIER(threadgroup);"
                             "uint4 v = ((threadgroup uint4*)few)[1]; a[t] = v[t];";
  EXPECT_EQ(check(shared, 2), dropped) << text;
  EXPECT_EQ(static_cast<uint32_t*>(a->contents())[1], 9);
  EXPECT_EQ(check(shared, 1), dropped) << text;
  EXPECT_EQ(check(shared, 3), outside);
}

TEST_F(Parts, AMisalignedAccessIsCheckedToTheByte) {
  const std::string own = "uint own[3] = {1, 2, b[256]}; thread uint* p = (thread uint*)((thread uchar*)own + t);";
  EXPECT_EQ(check(own + "a[t] = *p;", 5), dropped);
  EXPECT_EQ(check(own + "a[t] = *p;", 6), outside);
  const auto besidesAlignment = [&](const std::string& body) {
    Kinds kinds = check(body);
    kinds.erase("warning: misaligned access");
    return kinds;
  };
  for (const std::string place : {"(device uint*)((device uchar*)a", "(threadgroup uint*)((threadgroup uchar*)s"}) {
    EXPECT_EQ(besidesAlignment("if (t % 32 == 0) *" + place + "+ 13 + t / 32 * 4) = ~t;"), clean) << place;
    EXPECT_EQ(besidesAlignment("if (t % 32 == 0) *" + place + "+ 13 + t / 32 * 3) = ~t;"), race) << place;
  }
}

} // namespace
} // namespace metalloid::test
