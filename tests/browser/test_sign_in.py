"""A whole sign-in, against an OpenID provider on loopback."""

from sanso import api
from sanso.llm.prices import save_cap
from tests.support.openid import dashboard_with_sign_in
from tests.support.works import import_run


def visit(new_tab, server):
    tab = new_tab(server.url)
    tab.page.goto(server.url)
    return tab


def test_nothing_shows_until_the_visitor_has_signed_in(home, store, new_tab):
    import_run("e", name="private works")
    with dashboard_with_sign_in(home, ["rater-1@example.com"], "[auth.office]") as server:
        tab = visit(new_tab, server).sees("Sign in with office").never_sees("private works")
        tab.button("Sign in with office").click()
        tab.sees("private works").go("Rate").sees("rater-1@example.com has rated 0 of 3")


def test_only_its_user_can_resume_or_cancel_a_job(home, store, new_tab, provider):
    import_run("e", 1, "private works")
    api.set_price("openai:/m", input=10_000, output=0)  # a dollar a call
    save_cap(1)
    emails = ["rater-1@example.com", "rater-2@example.com"]
    with dashboard_with_sign_in(
        home, emails, SANSO_MODEL="openai:/m", OPENAI_BASE_URL=provider.url
    ) as server:

        def sign_in():
            tab = visit(new_tab, server).sees("Sign in").never_sees("private works")
            tab.button("Sign in").click()
            return tab.sees("private works").go("Tune").sees("Evaluate")

        owner = sign_in()
        owner.click("Evaluate").button("Start").click()
        owner.sees("Paused at the spending cap, with $1.00 spent.")
        sign_in().settle().never_sees("Paused").never_sees("Resume").never_sees("Cancel")
        owner.button("Resume for $1.00 more").click()
        owner.sees("Paused at the spending cap, with $2.00 spent.").button("Cancel").click()
        owner.sees("Cancelled.")
        assert len(provider.calls) == 2
