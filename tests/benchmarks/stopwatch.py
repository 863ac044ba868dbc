"""Timing inside the page, so that neither Playwright's waits nor its round trips are counted."""

import re
import statistics
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error

from tests.support.browser import Tab

PLOT = ".js-plotly-plot .barlayer .point"
PATIENCE_MS = 90_000
# The sidebar is left out, since a running job redraws it twice a second.
WATCH = f"""
const watch = window.watch = {{ clicked: 0, changed: 0, plotted: 0 }};
addEventListener("pointerdown", (e) => Object.assign(watch, {{ clicked: e.timeStamp, changed: 0 }}), true);
// The report is in a frame. It counts as shown once its text is painted; its charts are further down.
if (window !== top) new PerformanceObserver(() => (top.watch.changed = top.performance.now()))
  .observe({{ type: "paint", buffered: true }});
new MutationObserver((changes) => {{
  const inPage = ({{ target }}) => (target.closest ? target : target.parentElement)
    ?.closest("[data-testid=stMain], [role=dialog]");
  const opensDialog = ({{ addedNodes }}) => [...addedNodes].some((n) => n.querySelector?.("[role=dialog]"));
  if (changes.some(inPage) || changes.some(opensDialog)) requestAnimationFrame(() => {{
    watch.changed = performance.now();
    if (!watch.plotted && document.querySelector("{PLOT}")) watch.plotted = watch.changed;
  }});
}}).observe(document, {{ subtree: true, childList: true, characterData: true, attributeFilter: ["d"] }});
"""
FINISHED = """([text, selector]) =>
  window.watch?.changed && performance.now() - watch.changed > 700
  && document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning"
  && (document.querySelector("[data-testid=stException]")
    || document.body.textContent.includes(text) && document.querySelector(selector))"""


class TimedTab(Tab):
    def __init__(self, browser, server):
        super().__init__(browser, server.url)
        self.server = server
        self.page.add_init_script(WATCH)

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        with suppress(Error):  # a closed browser must not hide why the case ended
            if kind and issubclass(kind, Exception):
                self.page.screenshot(path=self.server.log.with_suffix(f".{id(self)}.png"))
            self.close()

    def finished(self, text="", selector="body"):
        """Seconds from the last click, or from opening, to the page's last change once it shows these."""
        self.page.wait_for_function(FINISHED, arg=[text, selector], polling=250, timeout=PATIENCE_MS)
        assert not self.page.get_by_test_id("stException").count(), self.page.inner_text("body")
        return self.page.evaluate("watch.changed - watch.clicked") / 1000

    def load(self, path, text="", selector="body"):
        self.page.goto(f"{self.url}/{path}")
        return self.finished(text, selector)

    def first_plot(self, path):
        """Seconds from opening a link to its first drawn plot."""
        self.load(path, selector=PLOT)
        return self.page.evaluate("watch.plotted") / 1000

    def time(self, target, text="", selector="body"):
        """Click a locator, or the button of this name."""
        (self.button(target) if isinstance(target, str) else target).click()
        return self.finished(text, selector)

    def link(self, page):
        return self.page.get_by_test_id("stTopNavLink").filter(has_text=page)

    def tune(self, run, count):
        """Open Tune, with `count` works in the preview, less any that are held out."""
        self.load(f"tune?run={run}", "Before → after")
        chooser = self.page.get_by_role("button", name=re.compile(r"On [\d,]+ works?")).first
        if f"On {count:,} work" not in chooser.inner_text():
            chooser.click()
            count = min(count, int(self.field("How many of").get_attribute("max")))
            self.fill("How many of", str(count)).page.keyboard.press("Escape")
            self.finished(f"On {count:,} work")

    def type_edit(self, text):
        self.field("Narrative coherence · narrative_coherence").fill(text)

    def start_evaluation(self, run):
        self.load(f"tune?run={run}", "Before → after")
        self.time("Evaluate", "calls, about")
        self.button("Start").click()
        self.page.get_by_test_id("stSidebar").get_by_text(re.compile(r"of [\d,]+ calls")).first.wait_for()

    @property
    def job_is_running(self):
        return self.page.get_by_test_id("stSidebar").get_by_text("Cancel", exact=True).count() > 0

    @property
    def megabytes(self):
        """The dashboard's peak memory."""
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def spread(seconds):
    return f"{statistics.median(seconds):.2f} s ({', '.join(f'{each:.2f}' for each in seconds)})"
