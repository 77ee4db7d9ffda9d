"""Each revision runs its own code, or its case fails. The times checked are printed ones."""

import csv
import subprocess
import sys

import pytest
from repositories import commit, git
from support import Project, library_path

MAIN = '#include <stdio.h>\nint t(void);\nint main(void) { printf("took 0.000%d000\\n", t()); }\n'
PRINTS = '#include <stdio.h>\n#include <t.h>\nint main(void) { printf("took 0.000%d000\\n", T); }\n'
BENCH = 'import lib\nprint(f"took 0.000{lib.T}000")\n'
LINK = "cc -shared -fPIC t.c -o libt.so && cc main.c -L. -lt -o main"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "here").mkdir()
    return Project(tmp_path / "here")


def timed(project, *arguments, status=0):
    options = ["--format=csv", "--set=repeats=1", "--kernel=took (.*)", "--revisions=main,."]
    return project.call("time", *options, *arguments, status=status)


def microseconds(project, *arguments):
    rows = csv.DictReader(timed(project, *arguments).stdout.splitlines())
    return [round(1e6 * float(row["kernel_s"])) for row in rows]


def complaint(project, *arguments):
    return timed(project, *arguments, status=1).stderr


def by_hand(project, line):
    subprocess.run(line, shell=True, cwd=project.folder, check=True)


def with_package(project):
    commit(project.folder, {"src/lib/__init__.py": "T = 1\n", "bench.py": BENCH})
    project.write("src/lib/__init__.py", "T = 3  # edited\n")


def with_library(project):
    commit(project.folder, {"main.c": MAIN, "t.c": "int t(void) { return 1; }\n"})
    project.write("t.c", "int t(void) { return 3; }\n")
    by_hand(project, LINK)


def with_header(project):
    commit(project.folder, {"main.c": PRINTS, "include/t.h": "#define T 1\n"})
    project.write("include/t.h", "#define T 3\n")


def test_an_exported_module_path_leads_into_each_copy(project):
    with_package(project)
    project.env["PYTHONPATH"] = str(project.folder / "src")
    assert microseconds(project, f"{sys.executable} bench.py") == [100, 300]


def test_an_exported_library_path_leads_into_each_copy(project):
    with_library(project)
    project.env["LD_LIBRARY_PATH"] = library_path(project.folder)
    assert microseconds(project, "--build", LINK, "./main") == [100, 300]


@pytest.mark.parametrize(
    "installed",
    [{"lib.pth": "{}/src\n"}, {"lib/__init__.py": "T = 3\n"}],
    ids=["editable", "copied"],
)
def test_an_installed_package_is_not_timed_as_a_revision(project, installed):
    with_package(project)
    for name, text in installed.items():
        project.write(f"../site-packages/{name}", text.format(project.folder))
    folder = project.folder.parent / "site-packages"
    project.write("../job.py", f"import site\nsite.addsitedir('{folder}')\n{BENCH}")
    line = f"{sys.executable} {folder.parent}/job.py"
    assert "in place of the revision's own src/lib/__init__.py" in complaint(project, line)
    assert microseconds(project, f"env PYTHONPATH=src {line}") == [100, 300]


def test_an_installed_library_is_not_timed_as_a_revision(project):
    with_library(project)
    by_hand(project, "mkdir ../lib && mv libt.so ../lib")
    project.env["LD_LIBRARY_PATH"] = library_path(project.folder.parent / "lib")
    assert "in place of the revision's own libt.so" in complaint(project, "--build", LINK, "./main")


def test_an_installed_program_is_timed_only_if_it_is_a_source(project):
    script = "#!/bin/sh\ncat $1; echo took 0.000{}000\n"
    project.write("tool", "", True)
    commit(project.folder, {"tool": script.format(1), "data": ""})
    installed = project.write("../bin/tool", script.format(5), True).resolve()
    project.env["PATH"] = f"{installed.parent}:{project.env['PATH']}"
    assert "in place of the revision's own tool" in complaint(project, "tool data")
    assert microseconds(project, f"--set=sources={installed}", "tool data") == [500, 500]


def test_a_header_of_the_working_tree_is_shared_only_if_it_is_a_source(project):
    with_header(project)
    arguments = ["--build", f"cc -I{project.folder}/include main.c -o main", "./main"]
    assert "in place of the revision's own include/t.h" in complaint(project, *arguments)
    assert microseconds(project, "--set=sources=include/t.h", *arguments) == [300, 300]


def test_a_source_of_the_working_tree_may_be_the_input(project):
    commit(project.folder, {"job.sh": "cat $1 >/dev/null; echo took 0.0001000\n", "a.c": "old"})
    project.write("a.c", "new")
    assert microseconds(project, f"sh job.sh {project.folder}/a.c") == [100, 100]


def test_a_command_that_builds_in_a_folder_of_all_revisions(project):
    with_header(project)
    line = "test -e {0} || cc -Iinclude main.c -o {0}; {0}"
    outside = project.folder.parent / "m"
    assert "would run the same program" in complaint(project, line.format(outside))
    assert microseconds(project, line.format("./m")) == [100, 300]


def test_a_committed_program_is_built_again(project):
    with_header(project)
    commit(project.folder, {"Makefile": "z: main.c\n\tcc -Iinclude main.c -o z\n"})
    by_hand(project, "echo '#define T 5' >../t.h && cc -I.. main.c -o z")
    git(project.folder, "add", "z")
    git(project.folder, "commit", "-m", "Add the program")
    assert microseconds(project, "--build=make", "./z") == [100, 300]


def job_with_site(project):
    """A command that imports from a folder of installed packages, and that folder."""
    folder = project.write("../site-packages/other.py", "").resolve().parent
    project.write("../job.py", f"import site\nsite.addsitedir('{folder}')\n{BENCH}")
    return f"{sys.executable} {folder.parent}/job.py", folder


@pytest.mark.parametrize("install", ["cp -r src/lib {}", "echo $PWD/src >{}/lib.pth"])
def test_a_build_that_installs_its_package_for_all_revisions(project, install):
    with_package(project)
    line, site = job_with_site(project)
    said = timed(project, "--build", install.format(site), line, status=1)
    assert "would run the same program" in said.stderr
    assert [row["status"] for row in csv.DictReader(said.stdout.splitlines())] == ["failed"] * 2


def test_a_build_may_install_its_dependencies_for_all_revisions(project):
    commit(project.folder, {"src/lib/__init__.py": "import needed\nT = 1\n"})
    project.write("src/lib/__init__.py", "import needed\nT = 3\n")
    line, site = job_with_site(project)
    install = f"mkdir -p {site}/needed && echo >{site}/needed/__init__.py"
    assert microseconds(project, "--build", install, f"env PYTHONPATH=src {line}") == [100, 300]


def test_the_package_of_another_clone_is_not_timed_as_a_revision(project):
    with_package(project)
    git(project.folder, "clone", ".", "../clone")
    project.env["PYTHONPATH"] = str(project.folder.parent / "clone/src")
    said = complaint(project, f"{sys.executable} bench.py")
    assert "in place of the revision's own src/lib/__init__.py" in said


def test_an_installed_archive_is_not_linked_as_a_revision(project):
    with_library(project)
    archive = "cc -c t.c && ar rc libt.a t.o"
    by_hand(project, f"{archive} && mkdir ../lib && mv libt.a ../lib")
    build = f"{archive} && cc main.c -L{project.folder.parent}/lib -L. -lt -o main"
    assert "in place of the revision's own libt.a" in complaint(project, "--build", build, "./main")


def test_a_build_takes_a_tracked_file_from_each_copy_unless_it_is_a_source(project):
    with_library(project)
    arguments = ["--build", f"cc main.c {project.folder}/t.c -o main", "./main"]
    assert microseconds(project, *arguments) == [100, 300]
    assert microseconds(project, "--set=sources=t.c", *arguments) == [300, 300]


def test_a_shared_program_that_only_the_warm_up_builds(project):
    with_header(project)
    outside = project.folder.parent / "m"
    by_hand(project, f"cc -Iinclude main.c -o {outside}")
    rebuild = "cp {0} {0}.new && mv {0}.new {0} && : >{0}.done"
    line = f"cat main.c; test -e {{0}}.done || ({rebuild}); {{0}}".format(outside)
    assert "would run the same program" in complaint(project, "--set=warmups=1", line)


def test_an_exported_target_folder_of_cargo_is_not_shared(project):
    with_header(project)
    project.env["CARGO_TARGET_DIR"] = str(project.folder.parent / "target")
    start = "t=$CARGO_TARGET_DIR; "
    build = start + "mkdir -p $t; test -e $t/m || cc -Iinclude main.c -o $t/m; cp $t/m ."
    assert microseconds(project, "--build", build, start + "cmp m $t/m && ./m") == [100, 300]


@pytest.mark.parametrize("in_build", [True, False], ids=["cargo build", "cargo run"])
def test_settings_above_a_copy_that_lies_in_the_working_tree(project, tmp_path, in_build):
    find = "T=1; d=$PWD; while [ $d ]; do f=$d/.cargo/config.toml; d=${{d%/*}}; "
    find += "[ -f $f ] && . $f; done; . ./say"
    commit(project.folder, {"say": "echo sweepbench: kernel_s=$T.0e-6\n"})
    variant = {"name": "a", "cwd": "{source_dir}", "command": ["sh", "-c", find]}
    if in_build:
        variant |= {"build": ["sh", "-c", find + " >line"], "command": ["cat", "line"]}
    project.configure(revisions=["main", "."], repeats=1, variants=[variant])

    def times():
        return [round(1e6 * float(row["kernel_s"])) for row in project.summary()]

    project.call("run")
    assert times() == [1, 1]
    project.write(".cargo/config.toml", "T=3\n")
    assert "takes the working tree's .cargo/config.toml" in project.call("run", status=1).stdout
    project.call("run", "--dir", tmp_path)
    table = project.call("table", "--dir", tmp_path, "--format=csv").stdout.splitlines()
    assert [round(1e6 * float(row["kernel_s"])) for row in csv.DictReader(table)] == [1, 3]
    project.write(".gitignore", ".cargo\n")
    project.call("run")
    assert times() == [3, 3]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("data/t", ["cat link"]),
        ("data", ["cat link/t"]),
        ("data", ["cd -P link && cat t"]),
        ("data/t", ["--build", "cat link >made", "cat made"]),
    ],
)
def test_an_absolute_link_does_not_give_all_revisions_the_same_data(project, target, words):
    def commit_link(to):
        (project.folder / "link").unlink(missing_ok=True)
        (project.folder / "link").symlink_to(to)
        git(project.folder, "add", "link")
        git(project.folder, "commit", "-m", "Link")

    commit(project.folder, {"data/t": "took 0.000100\n"})
    commit_link(project.folder / target)
    project.write("data/t", "took 0.000300\n")
    assert "in place of the revision's own data/t" in complaint(project, *words)
    commit_link(target)
    assert microseconds(project, *words) == [100, 300]


def test_a_new_script_serves_all_revisions(project):
    with_package(project)
    script = project.write("new.py", BENCH)
    assert microseconds(project, f"env PYTHONPATH=src {sys.executable} {script}") == [100, 300]


def test_a_tool_of_an_environment_in_the_working_tree_serves_all_revisions(project):
    commit(project.folder, {".gitignore": ".venv\n", "src/lib/__init__.py": "T = 1\n"})
    project.write("src/lib/__init__.py", "T = 3  # edited\n")
    project.write(".venv/pyvenv.cfg", "")
    tool = project.write(".venv/bin/runner", f"#!{sys.executable}\n{BENCH}", True)
    project.env["PATH"] = f"{tool.parent}:{project.env['PATH']}"
    project.env["PYTHONPATH"] = str(project.folder / "src")
    assert microseconds(project, "runner") == [100, 300]


@pytest.mark.parametrize("name", ["main.o", "main.c.o"])
def test_objects_that_all_revisions_keep_in_one_folder_fail_the_case(project, tmp_path, name):
    with_header(project)
    rules = "main: $(O)\n\tcc $< -o $@\n$(O): main.c include/t.h\n\tcc -Iinclude -c $< -o $@\n"
    commit(project.folder, {"Makefile": rules})
    said = complaint(project, "--build", f"make O={tmp_path}/{name}", "./main")
    assert f"every revision's build writes {tmp_path}/{name}" in said
    assert microseconds(project, "--build", f"make O={name}", "./main") == [100, 300]


def test_a_dependency_may_be_compiled_outside_the_copy(project, tmp_path):
    with_header(project)
    (tmp_path / "t.c").write_text("int unused;\n")
    build = f"cc -c {tmp_path}/t.c -o {tmp_path}/t.o && cc -Iinclude main.c {tmp_path}/t.o -o main"
    assert microseconds(project, "--build", build, "./main") == [100, 300]


def run_config(project, status=0, **variant):
    variant |= {"name": "job", "metrics": {"kernel": {"regex": "took (.*)"}}}
    project.configure(revisions=["main", "."], repeats=1, variants=[variant])
    return project.call("run", status=status)


def stored_microseconds(project):
    return [round(1e6 * float(row["kernel_s"])) for row in project.summary()]


@pytest.mark.parametrize("data", ["data", "fib.lua"])
def test_a_named_program_that_only_reads_each_copy_is_no_driver(project, data):
    reads = PRINTS.replace("main(void) {", 'main(int n, char **v) { fgetc(fopen(v[1], "r"));')
    with_header(project)
    commit(project.folder, {"main.c": reads, data: "1", "include/t.h": "#define T 1\n"})
    project.write("include/t.h", "#define T 3\n")
    build = "cc -Iinclude main.c -o main"
    by_hand(project, build)
    variant = {"build": build.split(), "command": ["./main", "{source_dir}/" + data]}
    assert "in place of the revision's own main" in run_config(project, 1, **variant).stderr
    run_config(project, sources=["main"], **variant)
    assert stored_microseconds(project) == [300, 300]


def test_a_named_script_is_shared_only_if_it_drives_each_copys_code(project):
    commit(project.folder, {"job.sh": "exit 1\n", "data": "", "own.sh": "echo took 0.0001000\n"})
    project.write("job.sh", ". $1; echo took 0.0003000\n")
    said = run_config(project, 1, command=["sh", "job.sh", "{source_dir}/data"]).stderr
    assert "in place of the revision's own job.sh" in said
    project.write("job.sh", ". $1\n")
    project.write("own.sh", "echo took 0.0003000\n")
    run_config(project, command=["sh", "job.sh", "{source_dir}/own.sh"])
    assert stored_microseconds(project) == [100, 300]


@pytest.mark.parametrize(
    "build",
    [
        {"build": ["cc", "{config_dir}/t.c", "{config_dir}/main.c", "-o", "main"]},
        {
            "build_files": {name: {"copy": name} for name in ("t.c", "main.c")},
            "build": ["cc", "t.c", "main.c", "-o", "main"],
        },
    ],
)
def test_named_sources_that_get_only_data_from_each_copy_are_no_driver(project, build):
    with_library(project)
    variant = build | {"command": ["{build_dir}/main"], "cwd": "{source_dir}"}
    assert "in place of the revision's own t.c" in run_config(project, 1, **variant).stderr
    run_config(project, sources=["t.c"], **variant)
    assert stored_microseconds(project) == [300, 300]


@pytest.mark.parametrize("key", ["build", "prepare"])
def test_a_program_made_in_the_copy_from_named_sources_alone_fails(project, key):
    with_library(project)
    variant = {"command": ["sh", "-c", "./main"], "cwd": "{source_dir}"}
    variant[key] = ["cc", "-I.", "{config_dir}/t.c", "{config_dir}/main.c", "-o", "main"]
    assert "in place of the revision's own t.c" in run_config(project, 1, **variant).stderr
    project.call("run", "--retry-failed", status=1)
    project.write("main.c", MAIN + "/* edited */\n")
    variant[key][2] = "t.c"
    run_config(project, **variant)
    assert stored_microseconds(project) == [100, 300]


def test_a_named_source_may_drive_each_copys_sources(project):
    with_library(project)
    project.write("main.c", MAIN + "/* edited */\n")
    build = ["cc", "{config_dir}/main.c", "{source_dir}/t.c", "-o", "main"]
    run_config(project, build=build, command=["{build_dir}/main"])
    assert stored_microseconds(project) == [100, 300]


def test_a_named_program_may_drive_each_copys_library(project):
    with_library(project)
    by_hand(project, "cc -O2 main.c -L. -lt -o main")
    env = {"LD_LIBRARY_PATH": library_path("{source_dir}")}
    run_config(project, build=["sh", "-c", LINK], command=["./main"], env=env)
    assert stored_microseconds(project) == [100, 300]


def test_a_program_that_was_built_by_hand_is_not_timed_for_want_of_a_build(project):
    with_header(project)
    by_hand(project, "cc -Iinclude main.c -o main")
    variant = {"command": ["./main", "{source_dir}/data"]}
    assert "which no revision has" in run_config(project, 1, **variant).stderr
    run_config(project, sources=["main"], **variant)
    assert stored_microseconds(project) == [300, 300]


@pytest.mark.parametrize("program", ["main", "{}/main"])
@pytest.mark.parametrize("command", ["sh bench.sh", "./bench.sh", "./bench"])
def test_a_revisions_script_does_not_excuse_a_program_that_was_built_by_hand(
    project, program, command
):
    name, script = command.split()[-1], f"#!/bin/sh\n{program.format(project.folder)}\n"
    project.write(name, script).chmod(0o755)
    commit(project.folder, {name: script})
    with_header(project)
    build = "cc -Iinclude main.c -o main"
    by_hand(project, build)
    project.env["PATH"] = f"{project.folder}:{project.env['PATH']}"
    assert "which no revision has" in complaint(project, command)
    assert microseconds(project, "--set=sources=main", command) == [300, 300]
    if program == "main":
        assert microseconds(project, "--build", build, command) == [100, 300]


@pytest.mark.parametrize(
    ("script", "others", "options"),
    [
        ("{} -c true; . ./job.sh", {"main.c": ""}, []),
        ("{} job.sh", {"main.c": ""}, []),
        (". ./job.sh; {} -c true", {}, []),
        ("./own job.sh; {} -c true", {"main.c": ""}, ["--build=cp /bin/sh own"]),
    ],
)
def test_a_revisions_script_may_use_a_tool_in_the_working_tree(project, script, others, options):
    files = {"bench.sh": script.format(project.folder / "tool"), "job.sh": "echo took 0.0001000"}
    commit(project.folder, files | others)
    project.write("job.sh", "echo took 0.0003000")
    by_hand(project, "cp /bin/sh tool")
    assert microseconds(project, *options, "sh bench.sh") == [100, 300]


@pytest.mark.parametrize("mark", ["pyvenv.cfg", "conda-meta/history"])
def test_an_interpreter_of_an_environment_in_the_working_tree_serves_all_revisions(project, mark):
    commit(project.folder, {"job": "echo took 0.0001000\n", ".gitignore": "env\n"})
    project.write("job", "echo took 0.0003000\n")
    by_hand(project, f"mkdir -p env/bin $(dirname env/{mark}) && touch env/{mark}")
    by_hand(project, "cp /bin/sh env/bin/sh")
    run_config(project, command=["env/bin/sh", "{source_dir}/job"])
    assert stored_microseconds(project) == [100, 300]


def test_a_revision_that_was_never_run_is_not_mended_by_the_next(project):
    commit(project.folder, {"job.sh": "echo took 0.0001000\n", "data": ""})
    project.write("job.sh", "echo took 0.0003000\n")
    run_config(project, 1, command=["sh", "job.sh", "{source_dir}/data"])
    said = project.call("compare", "--strict", status=1).stdout
    assert "not compared" in said and "mended" not in said


def test_a_measure_may_be_named_as_tables_name_it(project):
    commit(project.folder, {"job.sh": "echo took 0.0001000\n"})
    run_config(project, command=["sh", "{source_dir}/job.sh"])
    tables = [project.call("table", "--measure", name).stdout for name in ("end-to-end", "e2e")]
    assert tables[0] == tables[1] != project.call("table").stdout
