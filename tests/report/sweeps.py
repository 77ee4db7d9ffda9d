"""Variants that report chosen times, and whole sweeps made of them."""

import shutil
from xml.etree import ElementTree

import pytest
from support import UNTRACED, shell

AWKWARD_NAMES = [
    "=1+1",
    'say "hi", it\'s',
    "`touch pwned`",
    "a_b 100%s|c",
    "<b>x</b> &#x41;",
    "[x] *y* \\U+221E @z",
    "$x^2$ {#} ~ é 中",
]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def svg_texts(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return {"".join(text.itertext()).strip().replace("\u2060", "") for text in texts}


def chart_data(path):
    """The (place, value) pairs of each series in a chart's data file that has a label."""
    blocks = [block.splitlines() for block in path.read_text().split("\n", 1)[1].split("\n\n\n")]
    return {
        lines[0][2:]: [tuple(map(float, line.split()[:2])) for line in lines[1:] if line]
        for lines in blocks
        if lines[0].startswith("#")
    }


def constant(name, seconds, *arguments, **settings):
    """A variant whose kernel time is always `seconds`."""
    script = f"echo sweepbench: kernel_s={float(seconds):.9e} checksum=1"
    return shell(name, script, *arguments, **settings)


def computed(name, formula, *arguments, more="", **settings):
    """A variant whose kernel time is an awk formula of a, b and c, which are its arguments."""
    program = f'BEGIN {{ printf "sweepbench: checksum=1 {more} kernel_s=%.9f\\n", {formula} }}'
    return shell(name, f"exec awk -v a=$1 -v b=$2 -v c=$3 '{program}'", *arguments, **settings)


def listed(project, name, times):
    """A variant that reports each of `times` once."""
    path = project.write(f"{name}.times", "".join(f"{float(time):.9e}\n" for time in times))
    script = 'echo sweepbench: kernel_s=$(head -n 1 "$1") checksum=1; sed -i 1d "$1"'
    return shell(name, script, str(path), repeats=len(times), **UNTRACED)


def configure_wide(project, **more):
    """Something for every chart but the roofline. The times are far below a process's own."""
    project.configure(
        resolutions=[100, 200, "400x300"],
        tuning={"ranks": [1, 2, 4, 8]},
        scaling_axis="ranks",
        block_sizes=["8x8", "16x16", 128],
        variants=[
            computed("serial", "a * b * 1e-9", "{width}", "{height}"),
            computed("mpi", "a * b * 1e-9 * (0.1 + 0.9 / c)", "{width}", "{height}", "{ranks}"),
            computed(
                "card",
                "a * b * 1e-11 * (1 + c / 100)",
                *("{width}", "{height}", "{block_x}"),
                more="h2d_s=1e-5 d2h_s=2e-5",
            ),
        ],
        **more,
    )


def configure_awkward(project):
    """Awkward text as variant names, axis values, a description and a failure's reason."""
    variants = [
        constant(name, (1 + i) * 1e-5, "{word}", description=name)
        for i, name in enumerate(AWKWARD_NAMES)
    ]
    failing = shell("fails", 'echo "$1" >&2; exit 3', "{word}")
    project.configure(
        description="</title><script>document.title = 'pwned'</script>",
        axes={"word": ["=A1 50%d", '<b>`id`|"_']},
        variants=[*variants, failing],
    )
