# The tracers, which observers load into measured programs; included by the top Makefile.
TRACER_OUT := $(BUILD)/tracers

# A sanitizer's runtime cannot be loaded into a program that was built without it.
TRACER_LINK = $(CC) -std=c11 -D_GNU_SOURCE -Itracers $(WARNINGS) \
    $(filter-out -fsanitize% -fno-sanitize%,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)) \
    -shared -fPIC -fvisibility=hidden -pthread -Wl,-z,nodelete
tracer_sources = tracers/tracer_file.c $(wildcard tracers/*.h tracers/$(1)/*.[ch])

# Toolkits keep CUPTI beside the rest, under extras/CUPTI or under targets/. Set CUPTI_HOME for one
# that is elsewhere. Without CUPTI, the gpu observer says that it was not built.
CUDA_ROOT := $(if $(KERNEL_NVCC),$(abspath $(dir $(realpath $(KERNEL_NVCC)))..))
CUPTI_HOME ?= $(if $(CUDA_ROOT),$(CUDA_ROOT) $(CUDA_ROOT)/extras/CUPTI $(CUDA_ROOT)/targets/*)
cupti_folder = $(dir $(firstword $(wildcard $(foreach path,$(1),$(CUPTI_HOME:%=%/$(path))))))
CUPTI_INCLUDE := $(call cupti_folder,include/cupti.h)
CUPTI_LIB := $(call cupti_folder,lib64/libcupti.so lib/libcupti.so lib/*/libcupti.so)
CUPTI_FLAGS := $(addprefix -isystem ,$(CUPTI_INCLUDE) $(wildcard $(CUDA_ROOT:%=%/include))) \
    -L$(CUPTI_LIB) -Wl,-rpath,$(CUPTI_LIB)

.PHONY: tracers
harness: tracers
tracers: $(TRACER_OUT)/profile.so $(TRACER_OUT)/mpi.so
tracers: $(TRACER_OUT)/openmp.so $(if $(and $(CUPTI_INCLUDE),$(CUPTI_LIB)),$(TRACER_OUT)/gpu.so)

$(BUILD)/obj/tracers.flags: harness-always
	@$(call write_if_changed,$(call quote,$(TRACER_LINK)))

# It is always preloaded, so it can have the fastest kind of thread-local storage.
$(TRACER_OUT)/openmp.so: $(call tracer_sources,openmp) tracers/openmp/versions.map $(BUILD)/obj/tracers.flags
	@mkdir -p $(@D)
	$(TRACER_LINK) -ftls-model=initial-exec -Wl,--version-script=$(filter %.map,$^) \
	    $(filter %.c,$^) -ldl -o $@

# Its symbols are bound as it is loaded, since a signal handler must not enter the loader.
$(TRACER_OUT)/profile.so: $(call tracer_sources,profile) $(wildcard tracers/openmp/runtime.[ch]) \
    tracers/profile/versions.map $(BUILD)/obj/tracers.flags
	@mkdir -p $(@D)
	$(TRACER_LINK) -ftls-model=initial-exec -fno-lto -Wl,-z,now -Wl,--version-script=$(filter %.map,$^) \
	    $(filter %.c,$^) -ldl -lrt -o $@

$(TRACER_OUT)/mpi.so: $(call tracer_sources,mpi) $(BUILD)/obj/tracers.flags
	@mkdir -p $(@D)
	$(TRACER_LINK) -ftls-model=initial-exec $(filter %.c,$^) -ldl -o $@

$(TRACER_OUT)/gpu.so: $(call tracer_sources,gpu) $(BUILD)/obj/tracers.flags
	@mkdir -p $(@D)
	$(TRACER_LINK) $(filter %.c,$^) $(CUPTI_FLAGS) -lcupti -ldl -o $@
