"""Driving the dashboard in Chromium, the way a user does."""

import os
import shutil

from playwright.sync_api import expect

PATIENCE_MS = int(os.getenv("BROWSER_PATIENCE_MS", "60000"))
expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    """The system's Chromium or Chrome, or else Playwright's own."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return playwright.chromium.launch(
        executable_path=os.getenv("CHROMIUM") or next(filter(None, found), None), args=quiet
    )


class Tab:
    def __init__(self, browser, url, locale="en-US", **options):
        self.url = url
        self.context = browser.new_context(
            **{"viewport": {"width": 1440, "height": 900}, "locale": locale} | options
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.get_by_test_id("stSidebar").get_by_role("button").last.wait_for()
        return self.settle()

    def settle(self):
        """Wait until every action is applied, and the script has stayed stopped for a moment."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """() => {
                const app = document.querySelector('[data-testid=stApp]');
                const applied = document.documentElement.hasAttribute('data-all-applied');
                const idle = applied && app?.dataset.testScriptState === 'notRunning';
                if (!idle) window.busyAt = performance.now();
                return performance.now() - window.busyAt > 400;
            }""",
            polling=20,
        )
        assert not self.page.get_by_test_id("stException").count(), self.page.inner_text("body")
        return self

    @property
    def scope(self):
        """The open dialog, or else the page."""
        dialog = self.page.get_by_role("dialog")
        return dialog.last if dialog.count() else self.page

    def button(self, name):
        """By its text, with or without an icon."""
        return (
            self.scope.locator("button:visible, a:visible, [role=tab]:visible")
            .filter(has=self.page.get_by_text(name, exact=True))
            .or_(self.scope.locator("button:visible").get_by_text(name, exact=True))
            .first
        )

    def click(self, name):
        self.button(name).click()
        return self.settle()

    def go(self, page):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=page).click()
        return self.settle()

    def field(self, label):
        return self.scope.locator("input:visible, textarea:visible").and_(self.page.get_by_label(label)).first

    def fill(self, label, text):
        self.field(label).fill(text)
        self.field(label).blur()
        return self.settle()

    def select(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option").filter(has_text=option).first.click()
        return self.settle()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        return self

    def never_sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True)).to_have_count(0)
        return self

    def close(self):
        self.context.close()
