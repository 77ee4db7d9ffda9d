# The probes, which observers load into measured programs; included by the top Makefile.
PROBE_OUT := $(BUILD)/probes

# A sanitizer's runtime cannot be loaded into a program that was built without it.
PROBE_LINK = $(CC) -std=c11 -D_GNU_SOURCE -Iprobes $(WARNINGS) \
    $(filter-out -fsanitize% -fno-sanitize%,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)) \
    -shared -fPIC -fvisibility=hidden -pthread -Wl,-z,nodelete
probe_sources = probes/probe_file.c $(wildcard probes/*.h probes/$(1)/*.[ch])

# Toolkits keep CUPTI beside the rest, under extras/CUPTI or under targets/. Set CUPTI_HOME for one
# that is elsewhere. Without CUPTI, the gpu observer says that it was not built.
CUDA_ROOT := $(if $(KERNEL_NVCC),$(abspath $(dir $(realpath $(KERNEL_NVCC)))..))
CUPTI_HOME ?= $(if $(CUDA_ROOT),$(CUDA_ROOT) $(CUDA_ROOT)/extras/CUPTI $(CUDA_ROOT)/targets/*)
cupti_folder = $(dir $(firstword $(wildcard $(foreach path,$(1),$(CUPTI_HOME:%=%/$(path))))))
CUPTI_INCLUDE := $(call cupti_folder,include/cupti.h)
CUPTI_LIB := $(call cupti_folder,lib64/libcupti.so lib/libcupti.so lib/*/libcupti.so)
CUPTI_FLAGS := $(addprefix -isystem ,$(CUPTI_INCLUDE) $(wildcard $(CUDA_ROOT:%=%/include))) \
    -L$(CUPTI_LIB) -Wl,-rpath,$(CUPTI_LIB)

.PHONY: probes
harness: probes
probes: $(PROBE_OUT)/openmp.so $(if $(and $(CUPTI_INCLUDE),$(CUPTI_LIB)),$(PROBE_OUT)/gpu.so)

$(BUILD)/obj/probes.flags: harness-always
	@$(call write_if_changed,$(call quote,$(PROBE_LINK)))

# It is always preloaded, so it can have the fastest kind of thread-local storage.
$(PROBE_OUT)/openmp.so: $(call probe_sources,openmp) $(BUILD)/obj/probes.flags
	@mkdir -p $(@D)
	$(PROBE_LINK) -ftls-model=initial-exec $(filter %.c,$^) -ldl -o $@

$(PROBE_OUT)/gpu.so: $(call probe_sources,gpu) $(BUILD)/obj/probes.flags
	@mkdir -p $(@D)
	$(PROBE_LINK) $(filter %.c,$^) $(CUPTI_FLAGS) -lcupti -ldl -o $@
