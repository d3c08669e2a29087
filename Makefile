# The front door to the CMake build. Each target first installs the packages that it needs.
PREFIX ?= /usr/local
PRESET ?= release
BUILD := build/$(PRESET)

# $(call build,TARGETS,PACKAGE GROUPS): the benchmarks, Python and the tests beside Vulkan are configured only along with their packages.
define build
@scripts/install-dependencies build $(2)
@cmake --preset $(PRESET) --log-level=WARNING -DMETALLOID_BUILD_BENCH=$(if $(filter bench,$(2)),ON,OFF) \
  -DMETALLOID_BUILD_PYTHON=$(if $(filter python,$(2)),ON,OFF) -DPython_EXECUTABLE="$(CURDIR)/build/venv/bin/python" \
  -DMETALLOID_TEST_WITH_VULKAN=$(if $(filter vulkan,$(2)),ON,OFF) --no-warn-unused-cli >/dev/null
@cmake --build --preset $(PRESET) --target $(1)
endef

.PHONY: all run test test-arm64 test-programs install packages packages-arm64 bench lint clean
.NOTPARALLEL:

all:
	$(call build,src/all sdk/all tools/all examples/all)

run: all
	$(BUILD)/bin/metalloid info
	$(BUILD)/bin/add
	$(BUILD)/bin/metalloid stream
	$(BUILD)/bin/metalloid reduce
	$(BUILD)/bin/metalloid matmul

test:
	$(call build,all,python vulkan)
	ctest --preset $(PRESET) --parallel $(shell nproc)

test-programs: all
	BUILD=$(BUILD) scripts/test-programs $(ARGS)

install:
	$(call build,src/all sdk/all tools/all)
	cmake --install $(BUILD) --prefix "$(PREFIX)"

packages:
	$(call build,src/all sdk/all tools/all,python packages)
	BUILD=$(BUILD) scripts/make-packages $(PYTHONS)

test-arm64 packages-arm64:
	scripts/on-arm64 make $(@:-arm64=)

bench:
	$(call build,metalloid-bench,bench)
	$(BUILD)/bin/metalloid-bench --json $(BUILD)/bench.json --chart $(BUILD)/bench.svg $(ARGS)

# clang-tidy reads the build's precompiled and generated headers.
lint:
	$(call build,all,python vulkan bench lint)
	BUILD=$(BUILD) scripts/lint $(FILES)

clean:
	rm -rf build
