# Builds the kernel programs; included by the top Makefile.
#
#   kernels/WORKLOAD/VARIANT.c or .cu   becomes $(BUILD)/kernels/WORKLOAD-VARIANT
#   kernels/driver.c, */common/*        go into one archive, of which a program links what it calls
#   *.isa.c                             is compiled once for each instruction set
#
# A program's bytes are part of its cases' keys, so the same source must give the same bytes in
# any folder at any time: programs are stripped, and nothing here passes a path or a date.

KERNEL_OUT := $(BUILD)/kernels
KERNEL_OBJ := $(BUILD)/kernel-objects
KERNEL_TARGET := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

# Set this to nothing to keep symbols, for a profiler or a debugger.
KERNEL_STRIP ?= -s
PNG_LIBS ?= -lpng

# These follow CFLAGS, since the baseline's speed and every variant's bits depend on them.
KERNEL_CODE_FLAGS := -std=c11 -O3 -fno-fast-math -ffp-contract=off -fopenmp
KERNEL_CPPFLAGS := -Ikernels -D_GNU_SOURCE
KERNEL_COMPILE = $(CC) $(KERNEL_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(KERNEL_CODE_FLAGS)
KERNEL_LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(KERNEL_STRIP) -Wl,--as-needed
KERNEL_LIBS = $(PNG_LIBS) -lm -fopenmp -pthread

KERNEL_ISAS := portable $(if $(filter x86_64,$(KERNEL_TARGET)),avx2 avx512)
KERNEL_ISA_FLAGS_avx2 := -mavx2 -mfma
KERNEL_ISA_FLAGS_avx512 := -mavx512f -mfma

# CUDA is left out when nvcc is missing or cannot compile, when NVCC is set to nothing, and in a
# cross build. Goals that build no kernel do not wait for nvcc to be tried.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc))
KERNEL_NVCC := $(if $(filter $(shell uname -m),$(KERNEL_TARGET)),$(if $(NVCC),$(shell command -v $(NVCC))))
KERNEL_NVCC := $(if $(filter-out harness clean help deps,$(or $(MAKECMDGOALS),all)),$(KERNEL_NVCC))

ifneq ($(KERNEL_NVCC),)
# CUDA_ARCH lists compute capabilities, such as "80 90". By default: the cards present, or else
# the oldest from the V100 on that this nvcc knows, whose PTX the driver compiles for later ones.
CUDA_KNOWN := $(patsubst sm_%,%,$(shell $(KERNEL_NVCC) --list-gpu-code | sort -V))
ifeq ($(CUDA_ARCH),)
CUDA_PRESENT := $(subst .,,$(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null))
CUDA_WANTED := $(or $(filter $(CUDA_KNOWN),$(CUDA_PRESENT)),$(firstword $(filter $(CUDA_KNOWN),70 75 80 90)))
else
CUDA_WANTED := $(patsubst sm_%,%,$(CUDA_ARCH))
endif
CUDA_CODES := $(shell printf '%s\n' $(CUDA_WANTED) | sort -nu)
# PTX for the newest lets the driver compile for a later card.
CUDA_CODE_FLAGS := -std=c++17 -O3 --fmad=false \
    $(foreach code,$(CUDA_CODES),-gencode=arch=compute_$(code),code=sm_$(code)) \
    -gencode=arch=compute_$(lastword $(CUDA_CODES)),code=compute_$(lastword $(CUDA_CODES))
CUDA_TRIAL := $(shell kernels/try-nvcc.sh $(KERNEL_OBJ)/nvcc.tried $(KERNEL_NVCC) $(CUDA_CODE_FLAGS) $(NVCCFLAGS))
CUDA_CODE_FLAGS += $(filter-out works,$(CUDA_TRIAL))
KERNEL_NVCC := $(if $(CUDA_TRIAL),$(KERNEL_NVCC))
endif

ifneq ($(KERNEL_NVCC),)
CUDA_COMPILE = $(KERNEL_NVCC) -Ikernels $(CUDA_CODE_FLAGS) $(NVCCFLAGS) \
    -DOLDEST_CUDA_ARCH=$(firstword $(CUDA_KNOWN)) \
    -Wno-deprecated-gpu-targets -Xcompiler=-fno-exceptions,-ffp-contract=off \
    -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers \
    $(if $(filter -Werror,$(WARNINGS)),-Xcudafe=--promote_warnings -Xcompiler=-Werror)
# The C compiler links, so that its OpenMP and sanitizer runtimes are the ones used. nvcc knows
# where its own runtime is.
CUDA_LIBS := $(shell $(KERNEL_NVCC) $(CUDA_CODE_FLAGS) $(NVCCFLAGS) --dryrun -c -x cu /dev/null 2>&1 | \
    sed -n 's/^.. LIBRARIES=//p' | tr -d '"') \
    -lcudart_static -lstdc++ -ldl -lrt
endif

KERNEL_SUFFIXES := c $(if $(KERNEL_NVCC),cu)
kernel_sources = $(sort $(wildcard $(foreach suffix,$(KERNEL_SUFFIXES),$(addsuffix /*.$(suffix),$(1)))))
kernel_program = $(KERNEL_OUT)/$(subst /,-,$(basename $(1:kernels/%=%)))

KERNEL_SHARED := $(call kernel_sources,kernels kernels/common kernels/*/common)
KERNEL_VARIANTS := $(filter-out $(KERNEL_SHARED),$(call kernel_sources,kernels/*))
KERNEL_SHARED_OBJECTS := \
    $(patsubst kernels/%,$(KERNEL_OBJ)/%.o,$(filter-out %.isa.c,$(KERNEL_SHARED))) \
    $(foreach isa,$(KERNEL_ISAS),$(patsubst kernels/%.isa.c,$(KERNEL_OBJ)/%.$(isa).o,$(filter %.isa.c,$(KERNEL_SHARED))))
KERNEL_OBJECTS := $(KERNEL_SHARED_OBJECTS) $(KERNEL_VARIANTS:kernels/%=$(KERNEL_OBJ)/%.o)
KERNEL_ARCHIVE := $(KERNEL_OBJ)/libkernels.a

.PHONY: kernels kernels-always
kernels: $(foreach source,$(KERNEL_VARIANTS),$(call kernel_program,$(source))) \
    $(patsubst kernels/%/variants.json,$(KERNEL_OUT)/%.json,$(wildcard kernels/*/variants.json)) \
    $(patsubst kernels/%,$(KERNEL_OUT)/%,$(wildcard kernels/python/*.py)) \
    $(KERNEL_OUT)/toolchain.txt

# Writes the quoted words of $(1) as the lines of the target, which keeps its date if they are
# unchanged: whatever depends on it is rebuilt exactly when they change.
kernel_quote = '$(subst ','\'',$(strip $(1)))'
kernel_update = mkdir -p $(@D) && { printf '%s\n' $(1) | cmp -s - $@ || printf '%s\n' $(1) >$@; }

KERNEL_CC_VERSION := $(shell $(CC) --version | head -n 1)
KERNEL_NVCC_VERSION := $(if $(KERNEL_NVCC),$(shell $(KERNEL_NVCC) --version | grep release))
kernel_without_paths = $(foreach flag,$(1),$(if $(findstring /,$(flag)),,$(flag)))

$(KERNEL_OBJ)/c.flags: kernels-always
	@$(call kernel_update,$(call kernel_quote,$(KERNEL_CC_VERSION) $(KERNEL_COMPILE) \
	    $(foreach isa,$(KERNEL_ISAS),$(KERNEL_ISA_FLAGS_$(isa)))))

$(KERNEL_OBJ)/cuda.flags: kernels-always
	@$(call kernel_update,$(call kernel_quote,$(KERNEL_NVCC_VERSION) $(CUDA_COMPILE)))

$(KERNEL_OBJ)/link.flags: kernels-always
	@$(call kernel_update,$(call kernel_quote,$(KERNEL_LINK) $(KERNEL_LIBS) $(CUDA_LIBS) $(KERNEL_SHARED)))

$(KERNEL_OUT)/toolchain.txt: kernels-always
	@$(call kernel_update,$(call kernel_quote,cc: $(KERNEL_CC_VERSION)) \
	    $(call kernel_quote,cflags: $(call kernel_without_paths,$(CFLAGS) $(KERNEL_CODE_FLAGS))) \
	    $(if $(KERNEL_NVCC),$(call kernel_quote,nvcc: $(KERNEL_NVCC_VERSION)) \
	    $(call kernel_quote,nvccflags: $(call kernel_without_paths,$(CUDA_CODE_FLAGS) $(NVCCFLAGS)))))

$(KERNEL_OBJ)/%.c.o: kernels/%.c $(KERNEL_OBJ)/c.flags
	@mkdir -p $(@D)
	$(KERNEL_COMPILE) -MMD -MP -c $< -o $@

$(KERNEL_OBJ)/%.cu.o: kernels/%.cu $(KERNEL_OBJ)/cuda.flags
	@mkdir -p $(@D)
	$(CUDA_COMPILE) -MMD -MP -c $< -o $@

define kernel_isa_rule
$(KERNEL_OBJ)/%.$(1).o: kernels/%.isa.c $(KERNEL_OBJ)/c.flags
	@mkdir -p $$(@D)
	$$(KERNEL_COMPILE) $(KERNEL_ISA_FLAGS_$(1)) -DISA_SUFFIX=$(1) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(KERNEL_ISAS),$(eval $(call kernel_isa_rule,$(isa))))

# Appending (q) keeps members of the same name from different workloads.
$(KERNEL_ARCHIVE): $(KERNEL_SHARED_OBJECTS) $(KERNEL_OBJ)/link.flags
	@rm -f $@
	$(AR) qcs $@ $(KERNEL_SHARED_OBJECTS)

define kernel_program_rule
$(call kernel_program,$(1)): $(1:kernels/%=$(KERNEL_OBJ)/%.o) $(KERNEL_ARCHIVE)
	@mkdir -p $$(@D)
	$$(KERNEL_LINK) $$^ $(if $(filter %.cu,$(1)),$$(CUDA_LIBS)) $$(KERNEL_LIBS) -o $$@
endef
$(foreach source,$(KERNEL_VARIANTS),$(eval $(call kernel_program_rule,$(source))))

$(KERNEL_OUT)/%.json: kernels/%/variants.json
	@mkdir -p $(@D)
	cp $< $@

$(KERNEL_OUT)/python/%.py: kernels/python/%.py
	@mkdir -p $(@D)
	cp $< $@

-include $(KERNEL_OBJECTS:.o=.d)
