# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS. It needs clang and its runtime
# (libclang-rt-dev). An input that fails is left in $(BUILD)/fuzz/.
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
FUZZ_FLAGS := -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,fuzz-%,$(wildcard tests/fuzz/*.c))
FUZZ_DIR := $(BUILD)/fuzz

.PHONY: fuzz fuzz-library $(FUZZ_TARGETS)
fuzz: $(FUZZ_TARGETS)

fuzz-library: all
	@$(MAKE) $(QUIET_PARALLEL) BUILD=$(FUZZ_DIR) CC=$(FUZZ_CC) \
	    CFLAGS='$(FUZZ_FLAGS) -fsanitize=fuzzer-no-link' $(FUZZ_DIR)/obj/libharness.a
	tests/fuzz/seed.sh $(BUILD) $(FUZZ_DIR)/corpus

# A target's own function takes the place of one that would start a process.
fuzz-watched: private LDFLAGS += -Wl,--allow-multiple-definition

$(FUZZ_TARGETS): fuzz-%: fuzz-library
	$(FUZZ_CC) -std=c11 -D_GNU_SOURCE -Iharness -Itracers $(CPPFLAGS) $(FUZZ_FLAGS) -fsanitize=fuzzer \
	    -DKERNELS_DIR='"$(abspath $(BUILD))/kernels"' $(LDFLAGS) tests/fuzz/$*.c \
	    $(FUZZ_DIR)/obj/libharness.a $(HARNESS_LIBS) -o $(FUZZ_DIR)/$*
	$(FUZZ_DIR)/$* -max_total_time=$(FUZZ_SECONDS) -timeout=25 -max_len=32768 \
	    -artifact_prefix=$(FUZZ_DIR)/$*- $(FUZZ_DIR)/corpus/$*
