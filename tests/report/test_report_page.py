"""index.html and its charts, as headless Chromium lays them out."""

import html
import json
import re
import shutil
import subprocess

import pytest
from support import BUILD, REPO, Project, shell
from sweeps import AWKWARD_NAMES, configure_awkward, configure_wide, constant, needs

BROWSER = next(filter(shutil.which, ["chromium", "chromium-browser", "google-chrome"]), "chromium")
pytestmark = needs(BROWSER, "gnuplot")

# The window of headless Chromium cannot be as narrow as a phone, but a frame can.
FRAME = """<!DOCTYPE html><meta charset="utf-8"><pre id="answer"></pre>
<iframe style="width: {width}px; height: 800px" srcdoc="{page}" onload="{script}"></iframe>"""

SURVEY = """
const all = selector => [...page.querySelectorAll(selector)];
all('details').forEach(details => details.open = true);
return {
  title: page.title,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  images: all('img').map(image => image.naturalWidth),
  matrix: all('#summary .scroll').map(box => box.scrollWidth - box.clientWidth),
  sections: all('section').map(section => section.id),
  findings: all('.answer li, .findings li').map(item => item.textContent),
  warnings: all('.warnings li').map(item => item.textContent),
  clipped: all('#speedup .scroll').map(box => box.scrollWidth - box.clientWidth),
  cells: all('td').map(cell => cell.textContent),
  outside: all('[src], [href]').map(node => node.getAttribute('src') || node.getAttribute('href'))
    .filter(address => !/^(data:|#)/.test(address)),
  markup: all('b, main script, header script').length,
};"""

IN_SIGHT = """
const shown = query => [...page.querySelectorAll(query)].filter(node => node.checkVisibility());
const texts = selector => shown(selector).map(node => node.textContent);
const look = () => ({
  height: page.documentElement.scrollHeight,
  answer: texts('.answer li'), findings: texts('.findings li'), warnings: texts('.warnings li'),
  charts: shown('img').map(image => image.alt),
  folded: page.querySelectorAll('details:not([open])').length,
});
const view = page.defaultView, looks = [look()];
for (const event of ['beforeprint', 'afterprint']) {
  view.dispatchEvent(new Event(event));
  looks.push(look());
}
return looks;"""

SORT = """
const table = page.querySelector('#speedup table');
const heading = [...table.tHead.rows[0].cells].find(cell => cell.textContent === 'kernel');
return [1, 2].map(() => {
  heading.querySelector('button').click();
  return [...table.tBodies[0].rows].map(row => row.cells[heading.cellIndex].textContent);
});"""

COLLISIONS = """
const found = [];
for (const svg of page.querySelectorAll('svg')) {
  const edge = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll('text')].filter(text => text.textContent.trim())
    .map(text => [text.textContent, text.getBoundingClientRect()]);
  labels.forEach(([name, a], i) => {
    if (a.left < edge.left || a.right > edge.right || a.top < edge.top || a.bottom > edge.bottom)
      found.push([name, 'the edge']);
    for (const [other, b] of labels.slice(0, i))
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        found.push([name, other]);
  });
}
return {charts: page.querySelectorAll('svg').length, found};"""


def browse(project, address):
    """Its output is the document as it stands once it has loaded."""
    command = [
        *(BROWSER, "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"),
        *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
        f"--user-data-dir={project.folder / 'browser'}",
        address,
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def evaluate(project, script, width=1280, page=None):
    """Runs `script` once the page has loaded, and gives what it returns."""
    page = page or (project.reports / "index.html").read_text()
    script = f"answer.textContent = JSON.stringify((page => {{{script}}})(this.contentDocument))"
    frame = FRAME.format(width=width, page=html.escape(page), script=html.escape(script))
    done = browse(project, project.write("frame.html", frame).as_uri())
    answer = re.search(r'<pre id="answer">(.+?)</pre>', done.stdout)
    assert answer, done.stderr
    return json.loads(html.unescape(answer[1]))


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("wide")).with_charts()
    by_ranks = {"x": "ranks", "y": "kernel_speedup", "height": "2.4in", "font_size": 9}
    figures = [
        {"name": "lines", **by_ranks, "where": "width == 100", "labels": {"mpi": "Open MPI 4.1"}},
        {"name": "bars", "kind": "bars", "x": "variant", "y": "kernel_s", "title": "Long " * 12},
        {"name": "map", "kind": "heatmap", "x": "block_x", "y": "resolution"},
    ]
    configure_wide(project, figures=figures)
    project.call("run")
    return project


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_is_whole_and_fits(wide, width):
    page = evaluate(wide, SURVEY, width)
    assert (page["overflow"], page["matrix"]) == (0, [0, 0])
    assert page["outside"] == []
    assert len(page["images"]) == len(list(wide.reports.glob("*.gp"))) and all(page["images"])
    assert page["sections"][:2] == ["findings", "summary"] and "machine" in page["sections"]
    assert "card with block size 8x8 is fastest" in page["findings"][0]
    assert "too few samples to say" in page["findings"][0]


def test_the_widest_matrix_needs_no_scrolling_on_a_phone(project):
    shutil.copytree(REPO / "results" / "example-h100", project.folder / "example")
    project.call("report", "example")
    page = (project.folder / "reports" / "example-h100" / "index.html").read_text()
    assert evaluate(project, SURVEY, 360, page)["matrix"] == [0, 0]


def test_the_headline_opens_with_its_answer_and_loses_nothing(project):
    shutil.copytree(REPO / "results" / "headline", project.folder / "stored")
    project.with_charts().call("report", "stored")
    folder = project.folder / "reports" / "headline"
    page = (folder / "index.html").read_text()
    opened, printed, afterwards = evaluate(project, IN_SIGHT, page=page)
    assert opened["height"] <= 5000 and afterwards == opened
    (answer,) = opened["answer"]
    assert "simd on 16 threads finishes first" in answer and "has the fastest kernel" in answer
    assert opened["charts"] == ["End-to-end speedup by resolution"]
    assert len(opened["findings"]) == 5 < len(printed["findings"]) and printed["folded"] == 0
    assert len(printed["charts"]) > len(list(folder.glob("*.gp")))
    assert set(evaluate(project, SURVEY, page=page)["clipped"]) == {0}


def test_a_link_unfolds_its_section(wide):
    unfolded = browse(wide, f"{(wide.reports / 'index.html').as_uri()}#scaling").stdout
    assert re.findall(r'<section id="(\w+)"><details open', unfolded) == ["figures", "scaling"]


def test_what_puts_figures_in_doubt_is_never_folded(project):
    liar = shell("liar", "echo sweepbench: kernel_s=0.000001 checksum=2")
    project.configure(variants=[constant("a", 2e-5), constant("b", 1e-5), liar])
    project.call("run", status=1)
    project.configure(variants=[constant("a", 2e-5), constant("b", 3e-5), liar])
    project.call("report")
    opened = evaluate(project, IN_SIGHT)[0]
    assert "That figure is stale." in opened["answer"][0]
    warnings = " ".join(opened["warnings"])
    assert "Wrong: liar" in warnings and "have changed since" in warnings


def test_tables_sort_by_value_not_by_text(wide):
    rising, falling = evaluate(wide, SORT)
    units = {"ns": 1e-9, "µs": 1e-6}
    times = [float(text.split()[0]) * units[text.split()[1]] for text in rising]
    assert times == sorted(times) and rising != sorted(rising)
    assert falling == rising[::-1]


def test_no_labels_overlap(wide):
    charts = [path.read_text() for path in wide.reports.glob("*.svg")]
    page = "".join(chart[chart.index("<svg") :] for chart in charts)
    assert evaluate(wide, COLLISIONS, page=page) == {"charts": len(charts), "found": []}


def test_awkward_names_stay_text(project):
    configure_awkward(project.with_charts())
    project.call("run", status=1)
    page = evaluate(project, SURVEY, 360)
    assert (page["title"], page["markup"], page["overflow"]) == ("sweep: sweepbench report", 0, 0)
    assert page["matrix"] == [0, 0]
    assert set(page["cells"]) >= set(AWKWARD_NAMES)
    assert page["images"] and all(page["images"])


def test_nothing_but_failures_still_gives_a_page(project):
    project.with_charts().configure(variants=[shell("bad", "echo out of cheese >&2; exit 1")])
    project.call("run", status=1)
    page = evaluate(project, SURVEY)
    assert page["findings"] == []
    assert page["warnings"][0] == "There is no good result. Of 1 case, 1 failed."
    assert any("out of cheese" in cell for cell in page["cells"])
    assert page["images"] == []


@pytest.mark.skipif(not (BUILD / "kernels" / "peak-fma").exists(), reason="kernels are not built")
def test_real_kernels_give_pictures_and_a_roofline(project):
    project.with_charts().configure(
        variants=["serial", "simd"],
        resolutions=64,
        iterations=50,
        threads=1,
        repeats=1,
        limits=True,
    )
    assert "of limit" in project.call("run").stdout
    page = evaluate(project, SURVEY)
    assert {"pictures", "limits"} <= set(page["sections"])
    assert (project.reports / "roofline.svg").exists()
    assert len(page["images"]) == len(list(project.reports.glob("*.gp"))) + 2
    assert all(page["images"])
