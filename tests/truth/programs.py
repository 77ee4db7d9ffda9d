"""The editions of a stand-in: what each truly takes, how it prints that, and where it is kept."""

import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

THREADS = (1, 2, 3, 4, 6)
TILES = (1, 2, 4, 8, 16)
BENCHMARKS = ("cg", "ep", "ft")

# Each is how many of the printed unit make a second or a byte, and the line. The number takes the
# place of "#", or with a decimal comma that of "@". That and a last line of stars are unreadable.
DIALECTS = {
    "time": [
        (1, "took #"),
        (1e3, "took # ms"),
        (1e6, "took #\u00a0µs"),
        (1e9, "took (nsec): #"),
        (1e6, "took # +/- 0.1 us"),
        (1e6, "took # (0.1) us"),
        (1e3, "| took | # | ms |"),
        (1, "took 0 days 0 hours 0 minutes # seconds"),
        (1e3, "took # CPU MS"),
        (1e6, "took # (+- 0.1) us"),
        (1e3, "tookMs: #"),
        (1e3, "took;#;msec"),
        (1e6, "took @ us"),
        (1e3, "took # ms\rtook ***** ms"),
    ],
    "memory": [
        (2**-10, "peak resident set size (kbytes): #"),
        (2**-10, "peak: # kB"),
        (1e-6, "peak #MB"),
        (2**-30, "peak [GiB] = #"),
    ],
}


def build_stand_in(folder):
    program = folder / "stand_in"
    source = Path(__file__).with_name("stand_in.c")
    subprocess.run(["cc", "-O1", "-D_GNU_SOURCE", source, "-o", program, "-lm"], check=True)
    return program


@dataclass
class Program:
    """One edition of a variant. Its true time is a product of factors, one for each axis."""

    name: str
    axes: tuple
    edition: int
    factors: dict
    dialects: dict
    wrong_at: str | None = None  # the argument with which its answer differs in a late digit

    @classmethod
    def at_random(cls, chance, name, axes, edition):
        serial = chance.uniform(0, 0.3)
        # The times are tiny, since one that is longer than its process is flagged.
        factors = {"seconds": chance.uniform(1e-6, 4e-6), "bytes": chance.uniform(1e6, 1e9)}
        factors |= {f"n={n}": n for n in range(1, 19)}
        factors |= {f"threads={p}": serial + (1 - serial) / p for p in THREADS}
        factors |= {f"tile={tile}": chance.choice([1, 1.02, 1.3, 2, 3]) for tile in TILES}
        factors |= {f"bench={bench}": chance.uniform(1, 3) for bench in BENCHMARKS}
        dialects = {kind: chance.choice(lines) for kind, lines in DIALECTS.items()}
        program = cls(name, axes, edition, factors, dialects)
        if name == "base":
            dialects["time"] = chance.choice(DIALECTS["time"][:-2])
        elif chance.random() < 0.25:
            factors[chance.choice(["bench=ep", "tile=2"])] = chance.choice([0, -1])
        elif chance.random() < 0.25:
            # The wrong case is the fastest, so that it would win.
            program.wrong_at = chance.choice(["threads=2", "tile=4"])
            factors[program.wrong_at] /= 2
        return program

    def arguments(self, row):
        return [f"{axis}={row[axis]}" for axis in self.axes]

    def seconds(self, row):
        return math.prod(self.factors[word] for word in ("seconds", *self.arguments(row)))

    def law(self):
        lines = {"edition": self.edition, **self.factors, f"wrong:{self.wrong_at}": 1}
        lines |= {kind: f"{factor!r} {line}" for kind, (factor, line) in self.dialects.items()}
        return "".join(f"{word} {value}\n" for word, value in lines.items())


class File:
    """A home of a program's law, from which the stand-in finds it. This one is edited in place."""

    def __init__(self, project, name, way):
        self.project, self.name, self.way = project, name, way
        self.folder = project.folder / name
        self.keys = {}  # those that the variant needs
        self.vital = self.folder  # the file or folder without which it cannot be built or run

    def install(self, program):
        """Returns the stand-in's argument."""
        path = f".cache/{self.name}.csv" if self.way == "cache" else f"{self.name}.law"
        self.vital = self.project.write(path, program.law())
        self.keys = {
            "sources": {"sources": [path]},
            "untraced": {"sources": [path], "ignore": "**"},
        }.get(self.way, {})
        return "{config_dir}/" + path

    def left_over(self):
        """The edition that a build would give whatever it is asked for, or None."""

    def clean(self):
        pass


class Link(File):
    """No edition's file ever changes, and only a link says which one is meant."""

    def install(self, program):
        self.project.write(f"{self.name}/{program.edition}/law", program.law())
        (self.folder / "current").unlink(missing_ok=True)
        (self.folder / "current").symlink_to(str(program.edition))
        return f"{self.way}:{{config_dir}}/{self.name}/current/law"


class Glob(File):
    """An edition is one more file in a folder, and the program takes the last."""

    def install(self, program):
        path = self.project.write(f"{self.name}/{program.edition:03}.law", program.law())
        for later in (other for other in self.folder.iterdir() if other > path):
            later.unlink()
        return f"last:{{config_dir}}/{self.name}/*.law"


class Module(File):
    """A Python script starts the stand-in, and imports the path of its law."""

    def install(self, program):
        law = self.project.write(f"{self.name}/{program.edition}.law", program.law())
        self.vital = self.project.write(f"{self.name}_law.py", f"PATH = {str(law)!r}\n")
        script = self.project.write(
            f"start_{self.name}.py",
            f"import posix, sys\nfrom {self.name}_law import PATH\n"
            "posix.execv(sys.argv[1], [word.replace('LAW', PATH) for word in sys.argv[1:]])\n",
        )
        self.keys = {"launcher": ["python3", "-SB", "{config_dir}/" + script.name]}
        return "LAW"


class Namesake(File):
    """The working folder gets a script that names the law. One of the same name beside the config
    stays at the first edition."""

    def install(self, program):
        law = self.project.write(f"{self.name}/{program.edition}.law", program.law())
        swap = f'[ "$word" != LAW ] || word="{law}"; shift; set -- "$@" "$word"'
        script = f'#!/bin/sh\nfor word; do {swap}; done\nexec "$@"\n'
        name = f"start_{self.name}"
        if not (self.project.folder / name).exists():
            self.project.write(name, script, True)
        self.vital = self.project.write(f"{self.name}/{name}", script, True)
        self.keys = {
            "prepare": ["cp", f"{{config_dir}}/{self.name}/{name}", "."],
            "launcher": [self.way + name],
        }
        return "LAW"


class Copied(File):
    """The working folder gets a copy of a folder. The law is behind a link in that, or is written
    over one that stays at the first edition."""

    def install(self, program):
        law = f"{self.name}/{program.edition}/law"
        self.vital = self.project.write(law, program.law())
        current = self.folder / "inputs" / "current"
        files = {"inputs": {"copy": f"{self.name}/inputs"}}
        if self.way == "link":
            current.parent.mkdir(exist_ok=True)
            current.unlink(missing_ok=True)
            current.symlink_to(f"../{program.edition}")
        else:
            files = {"inputs/current/law": {"copy": law}} | files
            if not current.exists():
                self.project.write(f"{self.name}/inputs/current/law", program.law())
        self.keys = {"files": files}
        return "inputs/current/law"


class Make(File):
    """An edition is a flag of a build in place, which make overlooks until the user cleans."""

    def install(self, program):
        flags = {"CFLAGS": f"{program.edition}.law"}
        setting = f"CFLAGS={program.edition}.law"
        self.project.write(f"{self.name}/{program.edition}.law", program.law())
        makefile = self.vital = self.folder / "Makefile"
        rule = f"{setting}\n" * (self.way == "makefile") + "law:\n\tcp $(CFLAGS) law\n"
        if not makefile.exists() or makefile.read_text() != rule:
            makefile.write_text(rule)
        make = f'make -sf Makefile -C "$0" {setting * (self.way == "command")}'
        script = f'{make} && cp "$0"/law .'
        self.keys = {"build": ["sh", "-c", script, f"{{config_dir}}/{self.name}"]}
        if self.way == "env":
            self.keys["env"] = flags
        elif self.way == "shell":
            self.project.env |= flags
        return "{build_dir}/law"

    def left_over(self):
        law = self.folder / "law"
        return int(law.read_text().split()[1]) if law.exists() else None

    def clean(self):
        (self.folder / "law").unlink(missing_ok=True)


class Compiled(File):
    """An edition is a flag of a build whose product looks compiled. After each edit the user makes
    the first edition by hand, and make finds that up to date."""

    first_law = None
    starts = "!<arch>", "# law.lo - a libtool object file"

    def install(self, program):
        self.project.write(f"{self.name}/{program.edition}.law", program.law())
        self.first_law = self.first_law or program.law()
        start = self.starts[self.way == "copy"]
        rule = f"law.a: Makefile\n\t(echo '{start}'; cat $(LAW)) >$@\n"
        self.vital = self.project.write(f"{self.name}/Makefile", rule)
        self.project.write(f"{self.name}/law.a", f"{start}\n{self.first_law}")
        make = f"make -sf Makefile LAW={program.edition}.law"
        script = {
            "place": f'{make} -C "$0" && cp "$0"/law.a .',
            "copy": f'cp "$0"/Makefile "$0"/{program.edition}.law . && cp "$0"/law.a . && {make}',
        }[self.way]
        self.keys = {"build": ["sh", "-c", script, f"{{config_dir}}/{self.name}"]}
        return "{build_dir}/law.a"


class SharedPlace(File):
    """Every such variant's build overwrites one file, as make does a library in the source tree,
    or points one link at a folder of its own."""

    def install(self, program):
        script = 'cp "$0" "$1" && ln -s "$1" law && echo "$0" >from'
        place = "{config_dir}/shared.law"
        if self.way == "link":
            script = 'mkdir o && cp "$0" o/law && ln -sfn "$PWD"/o "$1" && ln -s "$1"/law law'
            place = "{config_dir}/latest"
        self.keys = {"build": ["sh", "-c", script, super().install(program), place]}
        return "{build_dir}/law"


class Override(File):
    """An edition is one more file of settings, for which the build only tests until it is there."""

    def install(self, program):
        self.vital = self.project.write(f"{self.name}/{program.edition:03}.cfg", program.law())
        for later in (other for other in self.folder.iterdir() if other > self.vital):
            later.unlink()
        each = f'f="$0"/{self.name}/$n.cfg; [ ! -f "$f" ] || cp "$f" law'
        script = f"for n in $(seq -w 100); do {each}; done"
        self.keys = {"build": ["sh", "-c", script, "{config_dir}"]}
        return "{build_dir}/law"


HOMES = [(File, "traced"), (File, "sources"), (File, "untraced"), (File, "cache")]
HOMES += [(Module, "import"), (Link, "resolve"), (Link, "enter"), (Glob, "last")]
HOMES += [(Namesake, "./"), (Namesake, ""), (Copied, "link"), (Copied, "over")]
BUILT_HOMES = [(Compiled, "place"), (Make, "command"), (Make, "env"), (Make, "shell")]
BUILT_HOMES += [(SharedPlace, "shared"), (Override, "test"), (Make, "makefile"), (Compiled, "copy")]
BUILT_HOMES += [(SharedPlace, "link")]
