# Points the compiler at what `make deps` fetched into the build folder.
ifeq ($(CC) $(wildcard $(BUILD)/toolchain/bin/cc),cc $(BUILD)/toolchain/bin/cc)
CC := $(BUILD)/toolchain/bin/cc
AR := $(BUILD)/toolchain/bin/ar
endif

# rpath.flags has the programs look beside themselves, so that they can be moved. It asks for an
# old-style RPATH, which unlike RUNPATH also serves the libraries' own dependencies.
# The flags are given even when nothing was fetched. Otherwise fetching a library later, as
# `make test` may, would change the kernels' bytes and make all their results stale.
override CPPFLAGS += -isystem $(BUILD)/deps/include
override LDFLAGS += -L$(BUILD)/deps/lib -Wl,-rpath-link,$(BUILD)/deps/lib @packaging/rpath.flags

# $(call quote,TEXT) is TEXT as one shell word.
quote = '$(subst ','\'',$(1))'
DEPS = $(foreach name,BUILD CC CPPFLAGS LDFLAGS PNG_LIBS,$(name)=$(call quote,$($(name)))) \
    scripts/deps.sh

KERNEL_NEEDS := compiler xxhash png
BUILD_NEEDS := $(KERNEL_NEEDS) cjson hwloc lua pcre2-8 utf8proc
