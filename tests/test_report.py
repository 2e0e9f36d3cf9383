import html
import json
import os
import re
import shutil
import subprocess
from itertools import combinations, product

import pytest

from gent import GentError, api
from gent.analysis.states.drawing import Edge, Graph
from gent.tools.report.picture import draw

MARKUP = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>"
SPEC = f"""
// {MARKUP}
specification Lamp
  sorts Lamp
  constructors
    make: --> Lamp;
    turnOn: Lamp -->? Lamp;
  observers
    turnOff: Lamp -->? Lamp;
    isLit: Lamp;
  domains
    L: Lamp;
    turnOn(L) if not isLit(L);
    turnOff(L) if isLit(L);
  axioms
    L: Lamp;
    not isLit(make());
    isLit(turnOn(L));
    turnOff(turnOn(L)) = L;
  properties
    [onFirst] not turnOff unless turnOn;
end specification
"""
CLASS = f"""
class Lamp:
    is_lit = False

    def turn_on(self):
        if self.is_lit:
            raise RuntimeError
        self.is_lit = True

    def turn_off(self):
        raise RuntimeError({MARKUP!r} + " and a line that is far too long for a narrow screen")

    def dim(self):
        return 0
"""
# Runs in a page that holds the report in a frame as narrow as a phone.
MEASURE = """
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument;
  page.querySelectorAll("details").forEach(each => each.open = true);
  const inside = (text, svg) => text.left >= svg.left && text.right <= svg.right + 1;
  document.body.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    background: frame.contentWindow.getComputedStyle(page.body).backgroundColor,
    foreign: page.querySelectorAll("script, img").length,
    pictures: page.querySelectorAll("svg").length,
    clipped: [...page.querySelectorAll("svg tspan")].filter(each =>
      !inside(each.getBoundingClientRect(), each.closest("svg").getBoundingClientRect())).length,
    deadLinks: [...page.querySelectorAll("a")].filter(each =>
      !page.getElementById(each.getAttribute("href").slice(1))).length,
  });
};
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    (root / "lamp.congu").write_text(SPEC)
    (root / "reported_lamp.py").write_text(CLASS)
    job = api.Job(root / "lamp.congu", "reported_lamp.Lamp", depth="quick", root=root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        chosen = ["-k", "turn_off_after or is_lit"]
        return api.report(job, root / "lamp.html", chosen)


def test_the_page_has_every_part(report):
    text = report.path.read_text(encoding="utf-8")
    assert report.failed
    assert report.verdicts.keys() == {"passed", "failed", "not run"}
    for part in (
        "The simplest failure",
        "turnOff(turnOn(L)) = L",
        "L = make()",
        "badge impossible",
        "Response matrix",
        "The graph of Lamp",
        "The graph of [onFirst]",
        'class="missed"><i>14</i>',
    ):
        assert part in text


def test_the_page_is_self_contained_and_the_users_text_stays_text(report):
    text = report.path.read_text(encoding="utf-8")
    assert not re.search(r"<script|<img|<link|@import|https?:|href=\"[^#]|url\([^#]", text)
    assert text.count(html.escape(MARKUP)) >= 3  # In the spec, the source and the failure.


def test_the_page_in_a_narrow_dark_browser(report, tmp_path):
    browser = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if browser is None:
        pytest.skip("there is no chromium on the PATH")
    source = html.escape(report.path.read_text(encoding="utf-8"))
    frame = f'<iframe width="360" style="color-scheme: dark" srcdoc="{source}"></iframe>'
    (tmp_path / "phone.html").write_text(f"{frame}<script>{MEASURE}</script>", encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom blink-settings=preferredColorScheme=0"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        browser,
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/data",
    ]
    done = subprocess.run(
        [*command, (tmp_path / "phone.html").as_uri()], capture_output=True, check=True, timeout=120
    )
    seen = json.loads(re.search(rb"<body>(\{.*\})", done.stdout)[1])
    assert max(map(int, re.findall(r"\d+", seen.pop("background")))) < 64
    assert seen == {"overflow": 0, "foreign": 0, "pictures": 2, "clipped": 0, "deadLinks": 0}


def test_no_page_is_written_if_pytest_cannot_start(project):
    project.write("conftest.py", "raise RuntimeError('no database')")
    with pytest.raises(GentError, match="no database"):
        api.report(api.Job("stack", "list", depth="quick"), "stack.html")
    assert not (project.path / "stack.html").exists()


def test_states_do_not_overlap_in_a_crowded_picture():
    names = [f"State{'x' * at}" for at in range(9)]
    edges = [Edge(a, "go [N > 0]", b) for a, b in product(names[:8], repeat=2) if len(a + b) % 3]
    picture = draw(Graph("crowded", names, [Edge(None, "make", names[0]), *edges]))
    assert (len(picture.boxes), len(picture.arrows)) == (10, len(edges) + 1)
    for box in picture.boxes:
        assert 0 <= box.x <= picture.width - box.width
        assert 0 <= box.y <= picture.height - box.height
    for one, other in combinations(sorted(picture.boxes, key=lambda box: box.x), 2):
        assert one.x + one.width < other.x or abs(one.y - other.y) > one.height
