# A thin front for CMake. Each target installs the Debian packages that it lacks.
BUILD ?= build
CMAKE_FLAGS ?=
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)
export PLIMSOLL := $(abspath $(BUILD))/plimsoll

configure = cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja) --log-level=WARNING $(CMAKE_FLAGS)

.PHONY: build demo serve test lint sanitize bench clean

build:
	@scripts/install-packages build
	@$(configure) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-DBUILD_TESTING=OFF)
	@cmake --build $(BUILD) -j $(JOBS) --target plimsoll

demo: build
	@scripts/install-packages demo
	@$(PYTHON) examples/demo.py

serve: build
	$(PLIMSOLL) capacity --example --serve

test:
	@scripts/install-packages build test
	@scripts/install-tools
	@$(configure) -DBUILD_TESTING=ON
	@cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) --verbose

lint:
	@scripts/install-packages build test lint
	@scripts/install-tools
	@$(configure) -DBUILD_TESTING=ON
	scripts/lint $(BUILD)

# PLIMSOLL_SANITIZED leaves out the assertions about memory, which a sanitizer multiplies.
sanitize:
	PLIMSOLL_SANITIZED=1 $(MAKE) test BUILD=build-address CMAKE_FLAGS=-DPLIMSOLL_SANITIZE=address,undefined
	PLIMSOLL_SANITIZED=1 $(MAKE) test BUILD=build-thread CMAKE_FLAGS=-DPLIMSOLL_SANITIZE=thread

bench: build
	@scripts/install-packages bench
	@scripts/install-tools
	@cmake --build $(BUILD) -j $(JOBS) --target do_nothing
	$(PYTHON) -m bench $(BENCH_FLAGS)

clean:
	rm -rf $(BUILD)
