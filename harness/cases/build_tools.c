#include "cases/build_tools.h"

#include "base/files.h"
#include "cases/input_rules.h"

#include <string.h>

/* A name may have a target before it and a release after it, as x86_64-linux-gnu-gcc-12 does. */
bool program_is_compiler(const char *path) {
    Arena arena SCOPED(arena_release) = {0};
    char *name = arena_string(&arena, path_last(path)), *dash = strrchr(name, '-');
    if (dash && !dash[1 + strspn(dash + 1, "0123456789.")])
        *dash = 0;
    dash = strrchr(name, '-');
    return string_matches(dash ? dash + 1 : name,
                          "cc|c++|gcc|g++|gfortran|clang|clang++|flang|nvcc|nvc|nvc++|nvfortran|"
                          "icx|icpx|ifx|hipcc|rustc|go|javac") &&
           (!dash || strstr(name, "-linux-"));
}

bool input_is_source(const char *path) {
    return string_matches(
        path_last(path),
        "*.c|*.h|*.cc|*.cpp|*.cxx|*.hpp|*.cu|*.cuh|*.f|*.f90|*.F|*.F90|*.rs|*.go|*.mk|Makefile");
}

bool ending_is_compiled(const char *ending) {
    return string_matches(ending, ".c|.cc|.cpp|.cxx|.cu|.f|.f90|.F|.F90|.s|.S|.go|.java");
}

bool input_is_remade(const char *path) {
    return string_matches(name_ending(path_last(path)), ".|.o|.a|.so|.d|.mod|.rlib|.rmeta") ||
           string_matches(path, "*/target/debug/*|*/target/release/*|*/CMakeFiles/*");
}

bool input_is_by_product(const char *name) {
    return string_matches(
        name, ".*|*/.git*|*CMakeFiles/*|*CMakeCache.txt|*.cmake|*Makefile|*.ninja|meson-*|"
              "compile_commands.json|*.log|*.o|*.d");
}

bool folder_is_of_tool(const char *path) {
    return string_matches(path_last(path), ".*|node_modules|target|build|dist|venv|*.egg-info");
}

bool input_is_makefile(const char *path) {
    return string_matches(path_last(path), "Makefile*|*makefile|Make.*|make.*|*.mk");
}

bool input_has_build_rules(const char *path) {
    return input_is_makefile(path) || string_ends_with(path, "/build.ninja");
}

bool input_may_steer_build(const char *path) {
    return input_is_source(path) || input_is_makefile(path) || input_is_cmake_script(path) ||
           string_matches(name_ending(path_last(path)),
                          ".toml|.json|.yaml|.yml|.ini|.cfg|.conf|.config|.env|.local|.inc|.sh|"
                          ".patch|.profdata|.gcda");
}

bool input_is_sought_above(const char *path) {
    return string_matches(path, "*/.cargo/config|*/.cargo/config.toml|*/rust-toolchain|"
                                "*/rust-toolchain.toml|*/go.work");
}

bool input_is_from_cmake(const char *path) {
    const char *name = path_last(path);
    if (strstr(path, "/CMakeFiles/"))
        return !string_matches(name_ending(name), ".o|.gch|.pch");
    /* A makefile that was written by hand may lie beside what an earlier `cmake .` left. */
    if (string_equal(name, "Makefile"))
        return file_begins_like(path, "# CMAKE *");
    Arena arena SCOPED(arena_release) = {0};
    return string_matches(name,
                          "build.ninja|CMakeCache.txt|cmake_install.cmake|CTestTestfile.cmake|"
                          "compile_commands.json") &&
           path_is_folder(path_join(&arena, path_parent(&arena, path), "CMakeFiles"));
}

bool input_is_cmake_cache(const char *path) {
    return string_equal(path_last(path), "CMakeCache.txt");
}

bool input_is_cmake_script(const char *path) {
    return string_matches(path_last(path), "CMakeLists.txt|*.cmake") && !input_is_from_cmake(path);
}

bool input_is_from_autotools(const char *path) {
    return string_matches(path_last(path), AUTOTOOLS_MARK "|configure|Makefile.in|*config.h.in");
}

Strings generated_folders(Arena *arena, const char *top, const Strings *tracked,
                          const Strings *untracked) {
    Strings folders = {0};
    LIST_EACH (name, *untracked) {
        if (!string_matches(*name, "*/CMakeCache.txt|*/pyvenv.cfg"))
            continue;
        const char *folder = path_parent(arena, *name);
        bool has_sources = path_is_file(arena_printf(arena, "%s/%s/CMakeLists.txt", top, folder));
        LIST_EACH (file, *tracked)
            has_sources |= path_within(folder, *file) != NULL;
        if (!has_sources)
            list_push(arena, &folders, folder);
    }
    return folders;
}

bool input_is_tied_to_place(const char *name, const Strings *generated) {
    LIST_EACH (folder, *generated)
        if (path_within(*folder, name))
            return true;
    return input_is_cmake_cache(name) || string_matches(name, "CMakeFiles/*|*/CMakeFiles/*");
}
