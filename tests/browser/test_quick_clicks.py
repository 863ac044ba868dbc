"""Random clicks that never wait for the page, while a slow judge keeps it redrawing, against a model."""

import random

import pytest
from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from sanso.workflows.drafting import Draft
from tests.support.works import import_run

START = {name: f"Is it {name}?" for name in ("clear", "vivid", "short", "kind", "new", "true")}
REMOVE = "[...document.querySelectorAll('button')].find((button) => button.innerText.endsWith('Remove'))"
KEY_OF = "(button) => button?.closest('[class*=st-key-action-]').className.match(/action-\\w+/)[0]"
# Each looks and acts in one turn of the browser, so the model is told just what a user would have seen.
WRITE = """(text) => {
    const box = document.querySelector('.textbox textarea');
    box?.focus();
    if (!box || document.activeElement !== box) return null; // nobody could have typed in it
    box.value = text; box.blur();
    return box.ariaLabel;
}"""
CLICK_REMOVE = f"""(detail) => {{
    const button = {REMOVE};
    button?.dispatchEvent(new MouseEvent('click', {{ bubbles: true, detail }}));
    return ({KEY_OF})(button);
}}"""
CLICK = """(text) => {
    const says = (button) => [...button.querySelectorAll('span, p')].some((part) => part.innerText === text);
    const button = [...document.querySelectorAll('button')].find(says);
    button?.click();
    return Boolean(button);
}"""


class Model:
    def __init__(self):
        self.steps, self.head = [(None, START)], 0

    @property
    def texts(self):
        return self.steps[self.head][1]

    def edit(self, name, text):
        if name in self.texts:
            edited = {other: said for other, said in (self.texts | {name: text}).items() if said}
            self.steps.append((self.head, edited))
            self.head = len(self.steps) - 1

    def undo(self):
        self.head = self.steps[self.head][0] or 0

    def redo(self):
        self.head = max((n for n, step in enumerate(self.steps) if step[0] == self.head), default=self.head)


@pytest.mark.parametrize("seed", [0, 5, 11])
def test_the_draft_is_what_the_clicks_made(
    tab, dashboard, server_store, experiment, provider, monkeypatch, seed
):
    run, rubric = import_run(experiment, 2), Rubric.from_data({"quality": {"criteria": START}})
    api.judge(run.id, rubric=rubric, model="gateway:/judge")
    page, removes = tab.open(f"tune?run={run.id}").page, {}
    for name in START:
        expect(tab.click(name).field(name)).to_be_visible()
        removes[page.evaluate(f"({KEY_OF})({REMOVE})")] = name

    provider.delay = 1.5
    chance, model = random.Random(seed), Model()
    for number in range(40):
        kind = chance.choices(["write", "pick", "Undo", "Redo", "remove"], [6, 4, 5, 2, 2])[0]
        if kind == "write":
            model.edit(page.evaluate(WRITE, f"Text {number}"), f"Text {number}")
        elif kind == "pick":
            page.evaluate(CLICK, chance.choice(list(START)))
        elif kind == "remove" and len(model.texts) > 2:
            if button := page.evaluate(CLICK_REMOVE, 1):
                model.edit(removes[button], None)
                page.wait_for_timeout(chance.choice([0, 150, 400]))
                page.evaluate(CLICK_REMOVE, 2)
        elif kind != "remove" and page.evaluate(CLICK, kind):
            getattr(model, kind.lower())()
        page.wait_for_timeout(chance.choice([0, 0, 20, 100, 300, 700]))

    provider.delay = 0
    expect(tab.click("History").page.get_by_role("tab", selected=True)).to_have_text("History")
    tab.click("Checks and task").sees("Task: what every judge").never_sees("Another tab")
    monkeypatch.setenv("SANSO_HOME", str(dashboard.log.parent))
    history = Draft(f"{server_store.name} {run.experiment_id}", rubric).history()
    stored = [
        (step.parent, {name: criterion.text for name, criterion in step.rubric.criteria.items()})
        for step in history.steps
    ]
    assert len(model.steps) > 5
    assert (stored, history.head.number) == (model.steps, model.head)
    for name, text in list(model.texts.items())[:2]:
        expect(tab.click(name).field(name)).to_have_value(text)
