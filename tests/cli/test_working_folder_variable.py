"""PWD names the folder that a process starts in, as it does when a shell starts it."""

import pytest
from input_helpers import PRINTS_T, line, measured
from repositories import commit


def test_a_makefile_finds_its_settings_through_pwd(project):
    files = {
        "p.c": "#ifndef T\n#define T 1\n#endif\n" + PRINTS_T,
        "Makefile": "-include $(PWD)/config.mk\np: p.c\n",
        "config.mk": "CFLAGS = -DT=4\n",
    }
    commit(project.folder, files)
    variant = {"name": "a", "build": ["make"], "command": ["{source_dir}/p"]}
    project.configure(revisions=["."], variants=[variant])
    assert measured(project) == [4]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"files": {"in.txt": line(2)}}, 2),
        ({"cwd": "inner"}, 3),
        ({"env": {"PWD": "{config_dir}/inner"}}, 3),
    ],
)
def test_a_command_gets_its_own_folder_unless_env_names_another(project, keys, expected):
    project.env["PWD"] = str(project.folder)
    project.write("in.txt", line(1))
    project.write("inner/in.txt", line(3))
    project.write("job.awk", 'BEGIN { getline text <(ENVIRON["PWD"] "/in.txt"); print text }')
    project.configure(
        variants=[{"name": "a", "command": ["awk", "-f", "{config_dir}/job.awk"]} | keys]
    )
    assert measured(project) == [expected]
