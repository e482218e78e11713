# Short cuts for a fresh Debian or Ubuntu machine, each of which installs what it lacks. The build itself is CMake's.

JOBS ?= $(shell nproc)
CMAKE_OPTIONS ?=
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --no-print-directory

# $(call build,PRESET,OPTIONS)
build = cmake --preset $(1) $(2) $(CMAKE_OPTIONS) && cmake --build --preset $(1) --parallel $(JOBS)

.PHONY: all demo test sanitize lint bench clean
.NOTPARALLEL:

all:
	packaging/debian-packages build
	$(call build,release)

demo:
	packaging/debian-packages build mpi
	$(call build,release)
	examples/demo build/bin/a2ascope build/demo

test:
	packaging/debian-packages build test
	$(call build,release,-DA2ASCOPE_TESTS=ON)
	ctest --preset release --parallel $(JOBS)

sanitize:
	packaging/debian-packages build test
	$(call build,sanitize)
	ctest --preset sanitize --parallel $(JOBS)

lint:
	packaging/debian-packages build test bench lint
	cmake --preset strict $(CMAKE_OPTIONS)
	JOBS=$(JOBS) .ci/lint build-strict

bench:
	packaging/debian-packages build bench
	$(call build,release,-DA2ASCOPE_BENCHMARKS=ON)
	$(PYTHON) benchmarks/recording_speed.py $(BENCH_OPTIONS)
	$(PYTHON) benchmarks/import_speed.py --a2ascope build/bin/a2ascope
	build/benchmarks/placement/placement_quality
	$(PYTHON) benchmarks/placement_gain.py --a2ascope build/bin/a2ascope
	$(PYTHON) benchmarks/bench_overhead.py
	$(PYTHON) benchmarks/check_speed.py
	$(PYTHON) benchmarks/exchange_speed.py
	$(PYTHON) benchmarks/tune_quality.py
	cd web && npm ci --ignore-scripts --silent && node benchmarks/page_speed.mjs

clean:
	rm -rf build build-strict build-sanitize web/node_modules
