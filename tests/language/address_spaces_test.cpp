// What address spaces allow. refusals_test.cpp has what they do not.
#include "checking_rig.hpp"

namespace metalloid::test {
namespace {

using AddressSpaces = CheckingRig;

TEST_F(AddressSpaces, ChooseAmongFunctionsAndSpecializations) {
  EXPECT_TRUE(holds(R"(
    int where(const thread int&) { return 0; }
    int where(const device int&) { return 1; }
    int where(constant int&) { return 2; }
    int where(const threadgroup int&) { return 3; }
    template <class> struct Of;
    template <class T> struct Of<thread T*> { enum { value = 0 }; };
    template <class T> struct Of<device T*> { enum { value = 1 }; };
    template <class T> struct Of<constant T*> { enum { value = 2 }; };)",
                    R"(
    threadgroup int shared;
    int own = 0;
    SAME(int4(where(own), where(n[0]), where(table[0]), where(shared)), int4(0, 1, 2, 3));
    SAME(int3(Of<decltype(&own)>::value, Of<decltype(n)>::value, Of<decltype(table)>::value), int3(0, 1, 2));)"));
}

TEST_F(AddressSpaces, ChooseAmongMethodsOfEveryConstness) {
  EXPECT_TRUE(holds(R"(
    struct Probe {
      int made;
      constexpr Probe(int) thread : made(0) {}
      constexpr Probe(int) constant : made(2) {}
      Probe() = default;
      int where() { return 0; }
      int where() const { return 1; }
      int where() device { return 2; }
      int where() const device { return 3; }
      int where() const threadgroup;
      int where() constant { return 5; }
      template <class T> operator T() const thread { return 6; }
      template <class T> operator T() const device { return 7; }
    };
    int Probe::where() const threadgroup { return 4; }
    constant Probe fixed(0);)",
                    R"(
    Probe own(0);
    const Probe frozen(0);
    threadgroup Probe shared;
    device Probe* stored = (device Probe*)memory;
    const device Probe* seen = stored;
    SAME(int4(own.where(), frozen.where(), stored->where(), seen->where()), int4(0, 1, 2, 3));
    SAME(int4(shared.where(), fixed.where(), int(frozen), int(*stored)), int4(4, 5, 6, 7));
    SAME(int2(own.made, fixed.made), int2(0, 2));)"));
}

TEST_F(AddressSpaces, MixInConditionals) {
  EXPECT_TRUE(holds("struct Pair { int a, b; }; constant Pair fixed = {1, 2};", R"(
    int own = 9;
    Pair mine = {3, 4};
    device Pair* stored = (device Pair*)memory;
    *stored = mine;
    SAME(int2(n[0] ? own : n[5], n[1] ? table[6] : n[5]), int2(5, 6));
    Pair a = n[1] ? fixed : mine, b = n[0] ? fixed : *stored, c = n[0] ? *stored : Pair{5, 6};
    SAME(int3(a.b, b.b, c.b), int3(2, 4, 6));)"));
}

TEST_F(AddressSpaces, ArrayParametersArePointers) {
  EXPECT_TRUE(holds("template <class T, int N> T last(const threadgroup T rows[2][N], constant int at[]) {"
                    "  return rows[1][at[N - 1]]; }",
                    R"(
    threadgroup float rows[2][3];
    rows[1][2] = 7;
    SAME(last<float, 3>(rows, table), 7.0f);)"));
}

TEST_F(AddressSpaces, ThreadgroupVariablesMayHaveClassTypesAndInitializers) {
  EXPECT_TRUE(holds(R"(
    struct Built { int x; Built() thread : x(1) {} Built() threadgroup : x(1) {} };
    typedef threadgroup int Shared;)",
                    R"(
    threadgroup Built built[4], *first = built;
    Shared named[2];
    threadgroup int listed[] = {5, 6}, computed = n[7];
    threadgroup float zeros[32] = {0};
    first[2].x = named[1] = n[3];
    SAME(int4(built[2].x, named[1], listed[n[1]], computed), int4(3, 3, 6, 7));
    SAME(zeros[n[31]], 0.0f);)"));
}

TEST_F(AddressSpaces, ConstantsAreStringsMembersAndLocalsToo) {
  EXPECT_TRUE(holds(R"(
    struct Weights { static constant constexpr const float all[2] = {1, 2}; static constant int late; };
    constant constexpr const float Weights::all[2];
    constant int Weights::late = 8;
    constant char* constant names[] = {"ab", "cd"};
    char second(constant char* text) { return text[1]; })",
                    R"(
    constant int local[] = {4, 5};
    static constexpr short other[] = {6, 7};
    SAME(int4(Weights::all[n[1]], Weights::late, local[n[1]], other[n[1]]), int4(2, 8, 5, 7));
    SAME(char2(second("xy"), second(names[n[1]])), char2('y', 'd'));)"));
}

TEST_F(AddressSpaces, CoherentIsAcceptedInEachSpelling) {
  EXPECT_TRUE(holds(R"(
    coherent device uchar* a = memory;
    volatile coherent(system) device uchar* b = memory;
    device coherent(device) uchar* c = memory;
    int coherent = *a = 3;
    SAME(*b + *c + coherent, 9);)"));
}

} // namespace
} // namespace metalloid::test
