"""Where two files have one name, a case uses the one that was made for it, or else it fails."""

import subprocess
import sys

import pytest
from support import shell


@pytest.mark.parametrize("has_namesake", [False, True])
def test_a_program_is_looked_for_on_the_path_that_its_case_is_given(project, has_namesake):
    if has_namesake:
        project.write("sort", "#!/bin/sh\necho sweepbench: kernel_s=1e-9\n", True)
    for n in (100, 200):
        project.write(f"v{n}/sort", f"#!/bin/sh\necho sweepbench: kernel_s={n}e-9\n", True)
    build = ["cp", "{config_dir}/v{n}/sort", "."]
    variants = [
        {"name": "named", "env": {"PATH": "{config_dir}/v{n}:/usr/bin:/bin"}},
        {"name": "relative", "env": {"PATH": ".:/usr/bin:/bin"}, "cwd": "v{n}"},
        {"name": "built", "env": {"PATH": "{build_dir}:/usr/bin:/bin"}, "build": build},
    ]
    project.configure(
        axes={"n": [100, 200]}, repeats=1, shared={"command": ["sort"]}, variants=variants
    )
    project.call("run")
    times = [float(row["kernel_s"] or 0) / int(row["n"]) for row in project.summary()]
    assert times == pytest.approx([1e-9] * 6)
    assert "6 stored, 0 new, 0 stale" in project.call("plan").stdout


def test_a_program_beside_the_config_comes_before_the_systems(project):
    project.write("sort", "#!/bin/sh\necho sweepbench: kernel_s=1e-9\n", True)
    variant = {"name": "mine", "command": ["sort"], "env": {"PATH": "/opt/bin:/bin:/usr/bin"}}
    project.configure(variants=[variant])
    assert "kernel_s=1e-09" in project.call("try").stdout


INSTALL = ["cp", "{config_dir}/v{n}/job.sh", "."]
IN_BUILD = {"build": INSTALL, "cwd": "{build_dir}"}
FOLDER = {"src": {"copy": "v{n}"}}
WAYS_TO_A_WORKING_FOLDER = {
    "built": IN_BUILD | {"command": ["./job.sh"]},
    "built-bare": IN_BUILD | {"command": ["job.sh"]},
    "prepared-bare": {"prepare": INSTALL, "command": ["job.sh"]},
    "built-script": IN_BUILD | {"command": ["sh", "job.sh"]},
    "built-launched": IN_BUILD | {"launcher": ["nice"], "command": ["./job.sh"]},
    "prepared": {"prepare": INSTALL, "command": ["./job.sh"]},
    "copied": {"files": {"job.sh": {"copy": "v{n}/job.sh"}}, "command": ["./job.sh"]},
    "in-folder": {"files": FOLDER, "command": ["sh", "src/job.sh"]},
    "prepared-stdin": {"prepare": INSTALL, "command": ["sh"], "stdin": "job.sh"},
    "built-stdin": IN_BUILD | {"command": ["sh"], "stdin": "job.sh"},
    "hook": IN_BUILD | {"prepare": ["./job.sh", "keep"], "command": ["cat", "kept"]},
    "build-input": {
        "build_files": FOLDER,
        "build": ["cp", "src/job.sh", "."],
        "command": ["{build_dir}/job.sh"],
    },
}


@pytest.mark.parametrize("way", WAYS_TO_A_WORKING_FOLDER)
def test_a_file_in_the_working_folder_comes_before_a_namesake_beside_the_config(project, way):
    script = '#!/bin/sh\n[ -z "$1" ] || exec >kept\necho sweepbench: kernel_s={}e-9\n'
    for folder, n in ((".", 1), ("src", 1), ("v100", 100), ("v200", 200)):
        project.write(f"{folder}/job.sh", script.format(n), True)
    variant = {"name": "job"} | WAYS_TO_A_WORKING_FOLDER[way]
    project.configure(axes={"n": [100, 200]}, variants=[variant])
    project.call("run")
    assert [float(row["kernel_s"]) for row in project.summary()] == pytest.approx([1e-7, 2e-7])
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout


def test_a_script_beside_the_config_can_run_in_the_builds_folder(project):
    project.write("v100/job.sh", "echo sweepbench: kernel_s=1e-7\n")
    project.write("drive.sh", "#!/bin/sh\n. ./job.sh\n", True)
    variant = {"name": "job", "command": ["./drive.sh"]} | IN_BUILD
    project.configure(axes={"n": 100}, variants=[variant])
    assert "kernel_s=1e-07" in project.call("try").stdout


@pytest.mark.parametrize("program", ["./run.sh", "run.sh"])
@pytest.mark.parametrize("source", ["run.sh", "run.in"])
def test_a_script_from_a_template_can_be_the_program(project, source, program):
    project.write(source, "#!/bin/sh\necho sweepbench: kernel_s={n}e-9\n", True)
    variant = {"name": "job", "files": {"run.sh": {"template": source}}, "command": [program]}
    project.configure(axes={"n": [100, 200]}, variants=[variant])
    project.call("run")
    assert [float(row["kernel_s"]) for row in project.summary()] == pytest.approx([1e-7, 2e-7])


@pytest.mark.parametrize(
    ("program", "status"), [("./job", 1), ("job", 1), ("bin/job", 0), ("{config_dir}/job", 0)]
)
def test_a_namesake_is_not_timed_in_place_of_what_was_built(project, program, status):
    project.write("job", "#!/bin/sh\n", True)
    build = ["sh", "-c", "mkdir bin; printf '#!/bin/sh\\n' >bin/job; chmod +x bin/job"]
    variant = {"name": "a", "build": build, "cwd": "{build_dir}", "command": [program]}
    project.configure(repeats=2, variants=[variant])
    said = project.call("run", status=status).stderr
    assert ("name the program as {build_dir}/bin/job" in said) == bool(status)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["bin/from_own_folder"], 1),
        (["sh", "-c", "cd {config_dir}; cat size.py"], 1),
        ([sys.executable, "job.py"], 1),
        (["cat", "size.py"], 0),
        (["sh", "-c", "cat {config_dir}/size.py size.py"], 0),
        (["cat", "{config_dir}/size.py"], 0),
        (["ls", "-l", "{config_dir}"], 0),
        (["true"], 0),
    ],
)
def test_a_namesake_is_not_read_in_place_of_one_of_files(project, command, status):
    project.write("bin/from_own_folder", '#!/bin/sh\ncd "$(dirname "$0")"; cat size.py\n', True)
    project.write("job.py", "import size\n")
    for name in "size.py", "bin/size.py":
        project.write(name, "n = 0\n")
    subprocess.run([sys.executable, "-m", "compileall", "-q", project.folder], check=True)
    variant = {"name": "a", "files": {"size.py": "n = {n}\n"}, "command": command}
    project.configure(repeats=2, axes={"n": [1, 2]}, variants=[variant])
    said = project.call("run", status=status).stderr
    assert ('in place of the size.py from "files"' in said) == bool(status)


def test_the_original_may_be_read_in_place_of_its_copy(project):
    project.write("in.txt", "")
    variant = shell("a", "cd {config_dir}; cat in.txt") | {"files": {"in.txt": {"copy": "in.txt"}}}
    project.configure(repeats=2, variants=[variant])
    project.call("run")


@pytest.mark.parametrize(
    ("namesake", "command", "status"),
    [
        ("./job", ["{config_dir}/wrapper"], 1),
        ("./job", ["./wrapper"], 1),
        ("./job", ["sh", "-c", "{config_dir}/job"], 0),
        ("old/job", ["./wrapper"], 1),
        ("old/job", ["sh", "-c", "cd {config_dir}/old; ./job"], 0),
    ],
)
def test_a_script_does_not_run_a_namesake_of_what_was_built(project, namesake, command, status):
    project.write(namesake, "#!/bin/sh\n", True)
    project.write("wrapper", f'#!/bin/sh\ncd "$(dirname "$0")"; {namesake}\n', True)
    build = ["sh", "-c", "printf '#!/bin/sh\\n' >job; chmod +x job"]
    variant = {"name": "a", "build": build, "cwd": "{build_dir}", "command": command}
    project.configure(repeats=2, variants=[variant])
    said = project.call("run", status=status).stderr
    assert ("name the program as {build_dir}/job" in said) == bool(status)


@pytest.mark.parametrize(
    ("built", "size", "folder", "status"),
    [
        ("size.py", 1, "{build_dir}", 1),
        ("lib/size.py", 1, "{build_dir}/lib", 1),
        ("size.py", 0, "{build_dir}", 0),
        ("size.py", 1, "{config_dir}", 0),
        ("lib/__init__.py", 1, "{build_dir}", 0),
    ],
)
def test_a_module_is_not_loaded_in_place_of_what_was_built(project, built, size, folder, status):
    project.write("job.py", "import size, other\n")
    project.write("size.py", "n = 0\n")
    project.write("other/__init__.py", "")
    subprocess.run([sys.executable, "-m", "compileall", "-q", project.folder], check=True)
    variant = {
        "name": "a",
        "build": ["sh", "-c", f"mkdir lib; echo n = {size} >{built}"],
        "cwd": "{build_dir}",
        "env": {"PYTHONPATH": folder},
        "command": [sys.executable, "job.py"],
    }
    project.configure(repeats=2, variants=[variant])
    said = project.call("run", status=status).stderr
    assert (f"have it read {{build_dir}}/{built}" in said) == bool(status)


@pytest.mark.parametrize(
    ("prepare", "script", "status"),
    [
        ("echo {n} >size", 'cd "$(dirname "$0")"; cat size', 1),
        ("sed s/0/{n}/ {config_dir}/size >part; mv part size", 'cat "$(dirname "$0")/size"', 1),
        ("sed s/0/{n}/ {config_dir}/size >size", "cat size", 0),
        ("sed s/0/{n}/ {config_dir}/size >size", "true", 0),
        ("cp {config_dir}/size .", 'cd "$(dirname "$0")"; cat size', 0),
        ("true", 'sed s/0/1/ "$(dirname "$0")/size" >size', 0),
    ],
)
def test_a_namesake_is_not_read_in_place_of_what_was_prepared(project, prepare, script, status):
    project.write("size", "0\n")
    project.write("job.sh", script)
    hooks = {"prepare": ["sh", "-c", prepare], "cleanup": ["rm", "size"]}
    variant = {"name": "a", "command": ["sh", "job.sh", "{n}"]} | hooks
    project.configure(axes={"n": [1, 2]}, variants=[variant])
    said = project.call("run", status=status).stderr
    assert ('in place of the size from "prepare"' in said) == bool(status)


def test_a_namesake_is_not_read_in_place_of_a_file_in_a_copied_folder(project):
    project.write("job.py", "import src.size\n")
    for folder in "src", "v1", "v2":
        project.write(f"{folder}/size.py", f"name = '{folder}'\n")
    variant = {"name": "a", "files": FOLDER, "command": [sys.executable, "job.py"]}
    project.configure(axes={"n": [1, 2]}, variants=[variant])
    assert 'in place of the src/size.py from "files"' in project.call("run", status=1).stderr


@pytest.mark.parametrize(("search", "status"), [("{config_dir}", 1), ("$ORIGIN", 0)])
def test_a_built_program_does_not_load_a_namesake_of_its_library(project, search, status):
    project.write("size.c", "int size(void) { return N; }\n")
    project.write("main.c", "int size(void); int main(void) { return !size(); }\n")
    library = "cc -shared -fPIC -DN={n} {config_dir}/size.c -o libsize.so"
    subprocess.run(library.format(n=9, config_dir=".").split(), cwd=project.folder, check=True)
    link = f"cc {{config_dir}}/main.c -L. -lsize '-Wl,-rpath,{search}' -o main"
    build = ["sh", "-c", f"{library} && {link}"]
    variant = {"name": "a", "build": build, "command": ["{build_dir}/main"]}
    project.configure(axes={"n": [1, 2]}, variants=[variant])
    said = project.call("run", status=status).stderr
    assert ("have it read {build_dir}/libsize.so" in said) == bool(status)


@pytest.mark.parametrize(("arguments", "status"), [(["data"], 1), (["data", "./main"], 0)])
def test_built_data_does_not_excuse_a_namesake_of_the_built_program(project, arguments, status):
    project.write("job", '#!/bin/sh\ncat "$1"; $2\n', True)
    build = ["sh", "-c", "echo >data; for p in job main; do cp /bin/true $p; done"]
    variant = {"name": "a", "build": build, "cwd": "{build_dir}", "command": ["drive", *arguments]}
    project.write("drive", '#!/bin/sh\n"$(dirname "$0")/job" "$@"\n', True)
    project.configure(variants=[variant])
    said = project.call("run", status=status).stderr
    assert ("name the program as {build_dir}/job" in said) == bool(status)


HEADER = {"size.h": {"copy": "size.h", "replace": {"1": "2"}}}
COMPILE = ["cc", "-I.", "{config_dir}/main.c", "-o", "main"]


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, 1),
        ({"build_files": {"size.h": "#define N 2\n"}}, 1),
        ({"build_files": {"size.h": {"copy": "size.h"}}}, 0),
        ({"build_files": {"types.h": "unused, and named like a header of the system"}}, 0),
        ({"build": [*COMPILE, "-include", "size.h"]}, 0),
        ({"build": [*COMPILE, "-include", "{config_dir}/size.h"]}, 0),
        ({"command": ["cat", "{build_dir}/size.h"]}, 0),
        ({"stdin": "{build_dir}/size.h"}, 0),
        ({"files": {"kept": {"copy": "{build_dir}/size.h"}}}, 0),
    ],
)
def test_a_build_does_not_read_a_namesake_of_one_of_its_files(project, changes, status):
    project.write("size.h", "#ifndef N\n#define N 1\n#endif\n")
    project.write("main.c", '#include <stdio.h>\n#include "size.h"\nint main() { return !N; }\n')
    variant = {
        "name": "a",
        "build_files": HEADER,
        "build": COMPILE,
        "command": ["{build_dir}/main"],
    }
    project.configure(variants=[variant | changes])
    for _ in "built", "kept":
        done = project.call("run", status=status)
        assert ('in place of the size.h from "build_files"' in done.stderr) == bool(status)


@pytest.mark.parametrize(
    ("script", "is_lost"),
    [
        ('cp -r "$0"/. .', True),
        ('cp -rn "$0"/. . || true', False),
        ('cat "$0"/deck >/dev/null; echo >>deck', False),
        ('cat "$0"/deck >/dev/null; sed -i s/x/y/ deck', False),
    ],
)
def test_prepare_that_copies_a_folder_over_one_of_the_files(project, script, is_lost):
    project.write("case/deck", "sweepbench: kernel_s=9.0e-6\n")
    variant = {"name": "a", "prepare": ["sh", "-c", script, "{config_dir}/case"]}
    variant |= {"files": {"deck": "sweepbench: kernel_s={n}.0e-6\n"}, "command": ["cat", "deck"]}
    project.configure(axes={"n": 2}, variants=[variant])
    project.call("run", status=int(is_lost))
    (row,) = project.summary()
    assert "was overwritten by a copy" in row["reason"] if is_lost else row["kernel_s"] == "2e-06"
    assert "files-unknown" not in row["flags"]


@pytest.mark.parametrize(
    "script", ['tar xf "$0".tar', 'ln -sf "$0"/* .', 'cp "{config_dir}/case/deck" .']
)
def test_prepare_that_may_mean_to_replace_one_of_the_files_is_only_flagged(project, script):
    project.write("case/deck", "sweepbench: kernel_s=9.0e-6\n")
    subprocess.run(["tar", "cf", "case.tar", "-C", "case", "."], cwd=project.folder, check=True)
    variant = {"name": "a", "prepare": ["sh", "-c", script, "{config_dir}/case"]}
    variant |= {"files": {"deck": "sweepbench: kernel_s={n}.0e-6\n"}, "command": ["cat", "deck"]}
    project.configure(axes={"n": 2}, variants=[variant])
    project.call("run")
    (row,) = project.summary()
    assert "files-unknown" in row["flags"]
