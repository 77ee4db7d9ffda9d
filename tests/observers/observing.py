"""What the tests of the observers share."""

import copy
import html
import json
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
OPENMP_COLUMNS = ["parallel_s", "load_balance", "omp_regions"]
GPU_COLUMNS = ["gpu_kernel_s", "gpu_h2d_s", "gpu_d2h_s", "gpu_launches"]


def compile_to(path, compiler, source, *flags):
    subprocess.run([compiler, "-O2", HERE / source, *flags, "-o", path], check=True)
    return str(path)


def page(project):
    return (project.reports / "index.html").read_text(encoding="utf-8")


def plain(markup):
    return html.unescape(re.sub(r"<[^>]*>", " ", markup))


def findings(project):
    section = re.search(r'id="findings".*?</section>', page(project), re.DOTALL)
    return [plain(item) for item in re.findall(r"<li>(.*?)</li>", section[0])] if section else []


def table_rows(project, title):
    """The cells of each row in the body of the page's table with this title."""
    table = re.search(re.escape(title) + r".*?<tbody>(.*?)</tbody>", page(project), re.DOTALL)
    rows = re.findall(r"<tr.*?</tr>", table[1], re.DOTALL) if table else []
    return [[plain(cell).strip() for cell in re.findall(r"<td.*?</td>", row)] for row in rows]


def named_rows(project, title):
    """The same rows, as cells by their headings in lower case."""
    head = re.search(re.escape(title) + r".*?</thead>", page(project), re.DOTALL)
    cells = re.findall(r"<th\b.*?</th>", head[0]) if head else []
    headings = [plain(cell).strip().lower() for cell in cells]
    return [dict(zip(headings, row, strict=True)) for row in table_rows(project, title)]


def gaps(project):
    """Why each variant could not be observed."""
    return {row[0]: row[3] for row in table_rows(project, "What could not be observed")}


def stored_samples(project):
    lines = []
    for path in sorted(project.results.glob("*.jsonl")):
        lines += map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line["type"] == "sample"]


def roles(project):
    return [sample.get("role", "timed") for sample in stored_samples(project)]


def rewrite_samples(project, change, named_by="like"):
    """Calls change(variant, threads, sample) on each stored sample, and makes the report anew."""
    files = {
        path: [json.loads(line) for line in path.read_text().splitlines()]
        for path in project.results.glob("*.jsonl")
    }
    lines = [line for in_file in files.values() for line in in_file]
    cases = {line["key"]: line for line in lines if line["type"] == "case"}
    for line in lines:
        if line["type"] == "run":
            line["machine"] |= {"cores": 4, "cpus": 4}
        if line["type"] == "sample":
            line.pop("flags", None)
            case = cases[line["key"]]
            values = case["values"]
            change(values.get(named_by, case["variant"]), int(values.get("threads", 1)), line)
    for path, lines in files.items():
        path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    project.call("report")


def add_threads_on_another_day(project, set_figures, slowness):
    """Runs the sweep on 1 thread, and then on 4 too, with every time multiplied by `slowness`."""

    def slow_down(figures):
        for key, value in figures.items():
            if key.endswith("_s"):
                figures[key] *= slowness
            for inner in value if isinstance(value, list) else [value]:
                if isinstance(inner, dict):
                    slow_down(inner)

    def change(variant, threads, sample):
        set_figures(variant, threads, sample)
        if threads == 4 or sample.get("role") == "control":
            sample |= copy.deepcopy(sample)
            slow_down(sample)

    project.call("run", "--set", "threads=1")
    project.call("run")
    rewrite_samples(project, change)
