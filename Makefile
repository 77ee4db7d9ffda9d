# `make` builds, and installs nothing. `make help` lists the other targets.
VERSION := 0.3.0
BUILD ?= build
CFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)

.PHONY: all deps quickstart clean help
.DELETE_ON_ERROR:
all: harness kernels

include packaging/deps.mk
include harness/harness.mk
include kernels/kernels.mk
include tracers/tracers.mk
include packaging/install.mk
include packaging/test.mk
-include tests/fuzz/fuzz.mk
-include tests/bench/bench.mk

# A missing library gets advice before the first compiler error. The kernels alone need fewer.
CHECKED := $(if $(filter-out kernels,$(or $(MAKECMDGOALS),all)),BUILD_NEEDS,KERNEL_NEEDS)
$(HARNESS_OBJECTS) $(GENERATED_OBJECTS) $(KERNEL_OBJECTS): | $(BUILD)/obj/$(CHECKED).found
$(BUILD)/obj/%.found: $(BUILD)/obj/harness.flags
	@$(DEPS) check $($*)
	@touch $@

# For sub-makes: on every core, unless the user chose a number of jobs.
QUIET_PARALLEL = --no-print-directory --silent $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

deps:
	@$(DEPS) get $(BUILD_NEEDS) gnuplot

quickstart: deps
	@echo 'Building into $(BUILD)/' >&2
	@$(MAKE) $(QUIET_PARALLEL) all
	$(BUILD)/sweepbench run configs/quick.json

clean:
	rm -rf $(BUILD)

help:
	@cat packaging/make-help.txt
