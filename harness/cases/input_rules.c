#include "cases/input_rules.h"

#include "base/files.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool matches_one(const char *const *globs, const char *text) {
    for (; *globs; globs++)
        if (fnmatch(*globs, text, 0) == 0)
            return true;
    return false;
}

#define MATCHES(text, ...) matches_one((const char *const[]){__VA_ARGS__, NULL}, text)

static bool is_machine_state(const char *path) {
    return !string_starts_with(path, "/run/media/") && !string_starts_with(path, "/dev/shm/") &&
           MATCHES(path, "/proc/*", "/sys/*", "/dev/*", "/etc/*", "/run/*", "/var/run/*",
                   "/var/cache/*", "/var/log/*", "/var/spool/*", "/var/lib/sss/*",
                   "/usr/lib/os-release", "*/share/locale*", "*/lib/locale/*", "*/gconv/*",
                   "*/share/zoneinfo/*", "*/terminfo/*");
}

static bool is_in_cache_of_tool(const char *path) {
    return MATCHES(path, "*/__pycache__/*", "*/__pycache__", "*/.git/*", "*/.ccache/*", "*/.nv/*",
                   "*/.triton/*", "*/.cupy/*", "*/torchinductor_*", "*/.julia/compiled/*",
                   "*/.julia/logs/*", "*/.cargo/.*", "*/.fingerprint/*", "*/.rustc_info.json",
                   "*/CACHEDIR.TAG", "*/.cargo-*lock", "*/.cargo/registry/index/*",
                   "*/hsperfdata_*", "*/go/telemetry/*", "*.dist-info/*", "*.egg-info/*",
                   "*/.ninja_log", "*/.ninja_deps", "*/CMakeFiles/Makefile.cmake",
                   "*/CMakeFiles/*/compiler_depend.*");
}

static bool is_in_cache(const char *path) {
    /* Tools such as Poetry keep whole installations there. */
    if (strstr(path, "/.cache/"))
        return !input_is_module(path) && !input_is_shared_library(path);
    return is_in_cache_of_tool(path);
}

/* They are renewed often, and not even a hash of one belongs in results that get passed around. */
static bool is_credential(const char *path) {
    return string_matches(path, "*/.ssh/*|*/.gnupg/*|*/.aws/*|*/.kube/*|*/.docker/*|*/krb5cc_*|"
                                "*/.netrc|*/.pgpass|*/.git-credentials|*/.Xauthority");
}

static bool is_in_named_cache(const char *path) {
    static const char *const variables[] = {"CCACHE_DIR",      "GOCACHE",
                                            "CUDA_CACHE_PATH", "TRITON_CACHE_DIR",
                                            "NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *folder = getenv(variables[i]);
        if (folder && *folder == '/' && path_within(folder, path))
            return true;
    }
    return false;
}

bool input_is_incidental(const char *home, const char *path) {
    const char *within = home[1] ? path_within(home, path) : NULL;
    return is_in_named_cache(path) || is_credential(path) ||
           (within ? *within && is_in_cache(within - 1)
                   : is_machine_state(path) || is_in_cache(path));
}

/* Small files of other kinds are mostly a tool's index or its token. */
bool input_is_cached_data(const char *path, const char *real) {
    enum { LEAST_BYTES = 64 << 10 };
    const char *cache =
        strstr(path, "/.cache/") ? strstr(path, "/.cache/") : strstr(real, "/.cache/");
    if (!cache || is_in_named_cache(real) || is_credential(real) || is_in_cache_of_tool(real) ||
        string_matches(real, "*.lock|*.log|*.db|*.sqlite") ||
        string_matches(cache + strlen("/.cache/"),
                       "ccache/*|sccache/*|go-build/*|fontconfig/*|matplotlib/*|mesa_shader_cache*|"
                       "nvidia/*|numba/*|pip/*|uv/*|bazel/*|zig/*|deno/*|node*|torch/kernels/*"))
        return false;
    struct stat status;
    return string_matches(name_ending(path_last(path)),
                          ".csv|.tsv|.txt|.dat|.bin|.jsonl|.npy|.npz|.h5|.nc|.mtx|.arrow|.parquet|"
                          ".pkl|.pt|.safetensors|.onnx|.gz|.tar|.zip") ||
           MATCHES(path, "*/huggingface/hub/*/refs/*", "*/huggingface/hub/*/snapshots/*") ||
           (stat(real, &status) == 0 && status.st_size >= LEAST_BYTES);
}

/* The kernel's headers come with the C library's, and change every few weeks. */
static bool is_c_header(const char *path) {
    static const char standard[] =
        " alloca assert complex ctype dirent dlfcn endian errno fcntl features features-time64 "
        "fenv getopt inttypes limits locale malloc math pthread sched semaphore setjmp signal "
        "stdc-predef stdint stdio stdlib string strings time unistd wchar wctype ";
    char word[64];
    snprintf(word, sizeof word, " %.*s ", (int)strcspn(path_last(path), "."), path_last(path));
    return (fnmatch("/usr/include/*.h", path, FNM_PATHNAME) == 0 && strstr(standard, word)) ||
           MATCHES(path, "/usr/include/bits/*", "/usr/include/sys/*", "/usr/include/gnu/*",
                   "/usr/include/linux/*", "/usr/include/asm*/*", "/usr/include/*-linux-*/bits/*.h",
                   "/usr/include/*-linux-*/sys/*", "/usr/include/*-linux-*/gnu/*",
                   "/usr/include/*-linux-*/asm/*");
}

bool input_is_of_c_library(const char *home, const char *path) {
    if (home[1] && path_within(home, path))
        return false;
    return (is_c_header(path) && !strstr(path, "/c++/")) ||
           MATCHES(path_last(path), "libc.*", "libc_nonshared.a", "libm.*", "libm-2.*", "libmvec.*",
                   "libpthread.*", "libdl.*", "librt.*", "libutil.*", "libresolv.*", "libnss_*",
                   "ld-linux*", "ld-musl*", "ld64.so*", "*crt[1in].o", "ldconfig*", "getconf");
}

bool input_is_of_system(const char *path) {
    return MATCHES(path, "/usr/*", "/lib*", "/bin/*", "/sbin/*", "/opt/*", "/var/*", "/dev/*");
}

bool input_is_shared_library(const char *path) {
    return MATCHES(path_last(path), "lib*.so", "lib*.so.*");
}

/* Go passes over its tests when it builds. */
const char *name_ending(const char *name) {
    const char *dot = strrchr(name, '.');
    return string_ends_with(name, "_test.go") ? ".go test" : dot ? dot : ".";
}

bool program_is_interpreter(const char *path) {
    return string_matches(path_last(path),
                          "sh|bash|dash|zsh|perl|ruby|node|julia|Rscript|lua|python*");
}

bool input_is_module(const char *path) {
    return string_ends_with(path, ".py") || string_ends_with(path, ".so");
}

bool input_may_have_cache(const char *path) {
    return string_ends_with(path, ".py") || string_ends_with(path, ".jl");
}

/* As in .gitignore, a glob without a slash matches a name in any folder. */
static bool glob_matches(const char *glob, const char *home, const char *path, Arena *arena) {
    if (string_starts_with(glob, "{config_dir}/"))
        glob = arena_printf(arena, ".%s", glob + strlen("{config_dir}"));
    if (string_ends_with(glob, "/"))
        glob = arena_copy(arena, glob, strlen(glob) - 1);
    bool is_name = !strchr(glob, '/');
    for (; string_starts_with(glob, "../"); glob += 3)
        home = path_parent(arena, home);
    glob += string_starts_with(glob, "./") ? 2 : 0;
    const char *within = path_within(home, path);
    const char *rest = *glob == '/' || (is_name && !within) ? path : within;
    /* A star matches slashes too, so two stars and a slash need only match no folder as well. */
    const char *stars = strstr(glob, "**/");
    if (stars)
        glob = arena_printf(arena, "%.*s*%s", (int)(stars - glob), glob, stars + 3);
    while (rest && fnmatch(glob, rest, FNM_LEADING_DIR) != 0)
        rest = is_name && strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL;
    return rest != NULL;
}

bool input_is_ignored(const Strings *globs, const char *home, const char *path) {
    Arena arena = {0};
    bool matches = false;
    LIST_EACH (glob, *globs)
        matches = matches || glob_matches(*glob, home, path, &arena);
    arena_release(&arena);
    return matches;
}

bool inputs_are_all_ignored(const Strings *globs) {
    return strings_contain(globs, "*") || strings_contain(globs, "**");
}
