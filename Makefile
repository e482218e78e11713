# Short cuts for a fresh Debian or Ubuntu machine, each of which installs what it lacks. The build itself is CMake's.

JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
CMAKE_OPTIONS ?=
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --no-print-directory

# $(call build,PRESET,OPTIONS)
build = cmake --preset $(1) $(2) $(CMAKE_OPTIONS) && cmake --build --preset $(1) --parallel $(JOBS)

.PHONY: all demo install package test sanitize fuzz lint bench clean
.NOTPARALLEL:

all:
	packaging/debian-packages build
	$(call build,release)

demo:
	packaging/debian-packages build mpi
	$(call build,release)
	examples/demo build/bin/a2ascope build/demo

install: all
	cmake --install build --prefix $(PREFIX)

package:
	packaging/debian-packages build package
	$(call build,release)
	cpack --config build/CPackConfig.cmake
	cpack --config build/CPackSourceConfig.cmake

test:
	packaging/debian-packages build test
	$(call build,release,-DA2ASCOPE_TESTS=ON)
	ctest --preset release --parallel $(JOBS) $(TEST_OPTIONS)

sanitize:
	packaging/debian-packages build test
	$(call build,sanitize)
	ctest --preset sanitize --parallel $(JOBS) $(TEST_OPTIONS)

fuzz:
	packaging/debian-packages build fuzz
	$(call build,fuzz)
	tests/fuzz/run build-fuzz $(FUZZ_OPTIONS)

lint:
	packaging/debian-packages build test bench lint
	cmake --preset strict $(CMAKE_OPTIONS)
	JOBS=$(JOBS) .ci/lint build-strict

bench:
	packaging/debian-packages build bench
	$(call build,release,-DA2ASCOPE_BENCHMARKS=ON)
	$(PYTHON) benchmarks/recording_speed.py $(BENCH_OPTIONS)
	$(PYTHON) benchmarks/scale_speed.py
	$(PYTHON) benchmarks/import_speed.py --a2ascope build/bin/a2ascope
	build/benchmarks/placement_quality
	$(PYTHON) benchmarks/placement_gain.py --a2ascope build/bin/a2ascope
	$(PYTHON) benchmarks/bench_overhead.py
	$(PYTHON) benchmarks/check_speed.py
	$(PYTHON) benchmarks/exchange_speed.py
	$(PYTHON) benchmarks/tune_quality.py
	cd web && npm ci --ignore-scripts --silent && node benchmarks/page_speed.mjs

clean:
	rm -rf build build-strict build-sanitize build-fuzz web/node_modules
