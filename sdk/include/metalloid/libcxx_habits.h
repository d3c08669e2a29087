// What C++ programs for macOS get from libc++ without asking. The compiler drivers put this before a source that uses
// the C++ library.
#pragma once
#pragma clang system_header

#if defined(__cplusplus) && __cplusplus >= 201103L

// A tuple of two converts to a pair, as it does everywhere from C++23 on. No conversion can be added from outside a
// class, so the constructor goes in beside the pair's first member, by a macro that ends itself when it is used.
// A module of -fmodules would have the pair without it.
#if __cplusplus <= 202002L && !defined(_STL_PAIR_H) && !defined(METALLOID_MODULES) && __has_include(<bits/stl_pair.h>)
#include <type_traits>

namespace std {
// So that get<0> is read as a template before <tuple> has declared the real one.
template <size_t, class _Never> void get(typename _Never::__no_such_type, _Never);
} // namespace std

#pragma push_macro("first_type")
#define first_type                                                                                                     \
  first_type;                                                                                                          \
  _Pragma("pop_macro(\"first_type\")") template <                                                                      \
      class _First, class _Second,                                                                                     \
      typename enable_if<is_convertible<_First, _T1>::value && is_convertible<_Second, _T2>::value, int>::type = 0>    \
  constexpr pair(tuple<_First, _Second> __both)                                                                        \
      : first(get<0>(std::move(__both))), second(get<1>(std::move(__both))) {}                                         \
  typedef void __has_tuple_constructor
#include <utility>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <mutex>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#include <variant>
#endif

#include <metalloid/global_math.h>

// libstdc++ has these only from version 14 on.
namespace std {
using ::acosf, ::asinf, ::atan2f, ::atanf, ::ceilf, ::cosf, ::coshf, ::expf, ::fabsf, ::floorf, ::fmodf, ::frexpf,
    ::ldexpf, ::log10f, ::logf, ::modff, ::powf, ::sinf, ::sinhf, ::sqrtf, ::tanf, ::tanhf;
} // namespace std

#endif
