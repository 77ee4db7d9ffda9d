"""What the tests of traced files share."""

import subprocess

from harness_helpers import kernel_times

PRINTS_T = '#include <stdio.h>\nint main(void) { printf("sweepbench: kernel_s=%d.0e-6\\n", T); }\n'
COMPILE = {
    "name": "a",
    "build": ["cc", "{config_dir}/m.c", "-o", "m"],
    "command": ["{build_dir}/m"],
}
CAT = {"name": "a", "command": ["cat", "{config_dir}/in.txt"]}
MAKE = 'make -s -C "$0" && cp "$0"/m .'


def line(microseconds):
    return f"sweepbench: kernel_s={microseconds}.0e-6\n"


def cc(project, *arguments):
    subprocess.run(["cc", *arguments], cwd=project.folder, check=True)


def measured(project, command="run"):
    project.call(command, "--quiet")
    return [round(seconds * 1e6) for seconds in kernel_times(project)]


def stale(project):
    """What `plan` says of each stale case."""
    lines = project.call("plan").stdout.splitlines()
    return [text.split(None, 1)[1] for text in lines if text.startswith("  stale")]


def library(project, name, value):
    project.write("k.c", f"int k(void) {{ return {value}; }}\n")
    (project.folder / name).parent.mkdir(exist_ok=True)
    cc(project, "-shared", "-fPIC", "k.c", "-o", name)


def program_with_library(project, *options):
    library(project, "lib/libk.so", 4)
    project.write("m.c", "int k(void);\n#define T k()\n" + PRINTS_T)
    cc(project, "m.c", "-Llib", "-lk", "-o", "m", *options)
    project.configure(variants=[{"name": "a", "command": ["./m"]}])


def with_header(project, *variants):
    project.write("k.h", "#define T 4\n")
    project.write("m.c", '#include "k.h"\n' + PRINTS_T)
    project.configure(variants=list(variants))
