#!/usr/bin/env bash
# Usage: install_test.sh BUILD
# Installs, moves the install, and builds and runs a program against it through CMake and through pkg-config.
set -euxo pipefail
consumer=$(cd "$(dirname "$0")/consumer" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/moved

cmake --install "$1" --prefix "$scratch/installed" >/dev/null
mv "$scratch/installed" "$prefix"
cd "$scratch"
export METALLOID_DEVICE=cpu XDG_CACHE_HOME=$scratch/cache

# Nothing but the public API is exported, and no LLVM is needed.
foreign=$(nm -DC --defined-only "$prefix/lib/libmetalloid.so" | cut -d' ' -f3- |
  sed -E '/^(Metalloid::|metalloid_|_*(NS|MTL|MPS|CA|k?CF)|dispatch_|_?os_|vDSP_|vv)/d' |
  sed -E '/^(_*objc_|OBJC_|_Block_|(class|imp|ivar|method|object|property|protocol|sel)_)/d' |
  sed -E '/^(clock_gettime_nsec_np|mach_|vm_|task_info|host_|sysctl|getsect|_dyld_|(pthread_set_)?qos_class_self)/d' |
  sed -E '/^(__gnu_(f2h|h2f)_ieee|__wrap___truncdfhf2)$/d')
[[ -z $foreign ]]
[[ $(ldd "$prefix/lib/libmetalloid.so") != *LLVM* ]]

cmake -S "$consumer" -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build
build/embedded

# This one finds default.metallib beside it.
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs metalloid)
"${CXX:-c++}" -std=c++17 -Wall -Wextra -Werror "$consumer/main.cc" "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o beside
"$prefix/bin/xcrun" metal "$consumer/answer.metal" -o default.metallib
(cd / && "$scratch/beside")

for standard in c++17 c++20; do
  "${CXX:-c++}" -std=$standard -Wall -Wextra -Werror "$consumer/habits.cc" "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o habits
  ./habits
done

"${CXX:-c++}" -std=c++17 -shared -fPIC "$consumer/plugin.cc" "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o plugin.so
"${CXX:-c++}" "$consumer/loader.cc" -ldl -o loader
timeout "$((${METALLOID_EMULATED:-0} ? 1800 : 60))" ./loader
