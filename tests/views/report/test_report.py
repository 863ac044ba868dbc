"""What the report says, and what it must not hold."""

import re
from dataclasses import replace

import pytest

from sanso import api
from sanso.base import i18n
from sanso.domain.rubric import Rubric, preset
from sanso.domain.scale import ONE_TO_FIVE, Range
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.store import registry
from sanso.store.frozen import save_frozen
from sanso.views.report import meanings
from sanso.views.report.contents import Disclosure
from sanso.workflows.calibration import calibration_of
from sanso.workflows.report import report
from tests.support.reports import RUBRIC, evaluated, verdicts_of, words_of, work_of

LOW = [(2, 3), (1, 2), (3, 3), (2, 2), (3, 4), (2, 3)]
HIGH = [(4, 5), (4, 4), (5, 5), (4, 4), (3, 3), (4, 5, "no")]


def written(store, *evaluations, language="en", **disclosure):
    return report(store, *evaluations, language=language, disclosure=Disclosure(**disclosure))


def test_one_evaluation_is_argued_in_order_from_its_data(store):
    registry.save_rubric(store, RUBRIC)
    works = [*map(work_of, range(3)), work_of(9, reference=True)]
    evaluation = evaluated(store, [(3, 3, "no"), (1, 3), (4, 4), (5, 5)], works=works)
    html = written(store, evaluation)

    assert re.findall(r'<section id="(\w+)"', html) == ["result", "layers", "examples", "trust", "sources"]
    result = words_of(html, "result")
    # The means are 3, 2 and 4 without the reference. 3 ± 2.48 is kept on the scale.
    assert (
        "averages 3.00 out of 5 over 3 works, and the true average is likely between 1.00 and 5.00" in result
    )
    assert "With only 3 works" in result
    assert "A score of 3 means: Good enough to send. It could be better." in result
    assert "fail a requirement: 1 of 3" in result
    assert "Nobody has checked this judge" in result
    assert "Clarity Is it clear? 1 ×1 3 ×1 4 ×1 2.67 n = 3" in words_of(html, "layers")
    examples = words_of(html, "examples")
    assert "Lowest mean Title OWN1 2.00 / 5 1 Weakest Clarity" in examples
    assert "Most requirements failed · Middle mean Title OWN0" in examples
    assert "Highest mean Title OWN2" in examples
    for fact in evaluation.run.id, evaluation.run.source_id, f"replies@1 ({RUBRIC.digest})", "openai:/judge":
        assert fact in words_of(html, "sources")


def test_a_comparison_names_the_winner_with_its_new_failures_and_largest_fall(store):
    html = written(store, evaluated(store, LOW), evaluated(store, HIGH, "v2"))
    assert "v2 is better than v1: quality changed by +1.67 over 6 pairs" in words_of(html, "result")
    assert "New requirement failures: On topic (1)" in words_of(html, "result")
    assert "v1 2.50 Quality mean v2 4.17 Quality mean Change +1.67 6 pairs" in words_of(html, "versions")
    assert "Largest fall (−0.50) Title OWN4" in words_of(html, "examples")


def test_a_refused_comparison_names_no_winner_and_shows_no_inputs(store):
    html = written(store, evaluated(store, LOW), evaluated(store, HIGH, "v2", model="openai:/kinder"))
    assert "no winner is named" in words_of(html, "result")
    assert "Judge model" in words_of(html, "versions")
    assert not re.search(r"\bis better than|Better|Worse|2\.50|1\.67|Largest fall", words_of(html))
    assert "InputOWN" not in html


def test_what_is_left_out_is_nowhere_in_the_file(store):
    works = [*(work_of(index, title=False) for index in range(6)), work_of(9, title=False, reference=True)]
    sides = [evaluated(store, [*scores, (5, 4)], name, works) for name, scores in (("a", LOW), ("b", HIGH))]
    own = {"OpeningOWN", "QuotedOWN", "UnquotedOWN"}
    theirs = {"OpeningREFERENCE", "QuotedREFERENCE", "UnquotedREFERENCE"}
    for options, expected in [
        ({}, own),
        ({"reference_texts": True}, own | theirs),
        ({"quotes": False}, own),
        ({"texts": False, "reference_texts": True}, set()),
        ({"texts": False, "quotes": False}, set()),
    ]:
        html = written(store, *sides, **options)
        assert set(re.findall("(?:Opening|Quoted|Unquoted|Input)(?:OWN|REFERENCE)", html)) == expected, (
            options
        )
        assert ("Because of" in html) == (options.get("quotes", True) and bool(expected))


def test_the_judges_words_do_not_bring_back_a_text_its_inputs_or_its_evidence(store):
    inputs = {"question": "Where does Ann Lee live?", "retrieved": "Ann Lee, 4 Elm Road"}
    works = [Work("", f"Ann Lee lives at 4 Elm Road, flat {n}.", inputs) for n in range(6)]
    sides = []
    for name in "v1", "v2":
        evaluation = evaluated(store, LOW, name, works)
        quoting = evaluation.verdicts.assign(rationale="It gives Ms Lee's street, Elm.")
        quoting["evidence"] = [("Ann Lee", "4 Elm Road")] * len(quoting)
        sides.append(replace(evaluation, verdicts=quoting))
    assert "Ms Lee" in written(store, *sides)
    for shown in sides, sides[:1]:
        assert not re.findall(r"\bLee\b|\bElm\b", written(store, *shown, texts=False))


def test_each_scale_is_reported_by_itself(store):
    ten = {"values": {"from": 1, "to": 10}, "scale": "1: Wrong.\n5: Passable.\n10: Ideal."}
    criteria = {"help": "?", "depth": "?", "tone": {"text": "?", "values": ["rude", "flat", "warm"]}}
    rubric, evaluation = (
        Rubric.from_data({"quality": ten | {"criteria": criteria}}),
        evaluated(store, LOW[:2]),
    )
    verdicts = [
        Verdict(work.key, "quality", name, 0, "ok", value, scale=rubric.scales[name])
        for work, values in zip(evaluation.works, [(9, 8, "rude"), (6, 7, "flat")], strict=True)
        for name, value in zip(criteria, values, strict=True)
    ]
    judge = replace(evaluation.judge, rubric=rubric)
    html = written(store, replace(evaluation, judge=judge, verdicts=to_frame(verdicts)))
    for sentence in "averages 7.50 out of 10", "A score of 5 means: Passable.", "covers 2 of the 3 quality":
        assert sentence in words_of(html, "result")
    assert "Quality (rude, flat, warm) 1.50 / 3" in words_of(html, "layers")
    assert "In a mean, rude = 1, flat = 2, warm = 3. The rubric does not say" in words_of(html, "layers")
    assert "Highest mean Title OWN0 8.50 / 10 8 Weakest depth" in words_of(html, "examples")


def test_users_text_stays_text_and_loses_its_credentials(store):
    address, markup = "https://ann:hunter2@mlflow.example/x", "</script><img src=x>"
    works = [replace(work_of(0), title=markup + address, text=f"See {address}. {markup}")]
    html = written(
        store, evaluated(store, [(3, 4)], f"{markup} {address}", works, model=f"openai:/{address}")
    )
    assert "hunter2" not in html
    assert "<img src=x>" not in html
    assert markup in words_of(html, "examples")
    assert "for 1 work, which is too few to say how sure" in words_of(html, "result")


def test_recorded_verdicts_say_so(store):
    html = written(store, evaluated(store, LOW, model="Claude", origin="recorded"))
    for section in "result", "sources":
        assert "Recorded verdicts, model-labelled by Claude" in words_of(html, section)


def test_ratings_of_other_works_vouch_only_for_the_same_judge(store, cli, tmp_path):
    scores = [(1 + index % 5, 1 + index % 3) for index in range(20)]
    before = evaluated(store, scores)
    rows = [f"w{i},A,clear,{clear}\nw{i},A,kind,{4 - kind}" for i, (clear, kind) in enumerate(scores)]
    (tmp_path / "ratings.csv").write_text("\n".join(["work_id,rater,criterion,score", *rows]))
    assert cli("import", "ratings", tmp_path / "ratings.csv", "--run", before.run.source_id).status == 0

    html = written(store, before, evaluated(store, scores, "v2"))
    trust = words_of(html, "trust")
    assert "People rated 20 works" in trust
    assert "beyond chance on 1 of 2 rated criteria" in trust
    assert "Clarity 20 100% 100% 0.00 ✓ 1.00" in trust
    assert "Nobody has rated: On topic, formal." in words_of(html, "result")
    other_judge = evaluated(store, scores, "v3", model="openai:/other")
    assert "Nobody has checked" in words_of(written(store, before, other_judge), "trust")

    save_frozen(store, "final", before.judge, before.works, None, calibration_of(store, before))
    later = evaluated(store, LOW, "v4")
    trust = words_of(written(store, replace(later, judge=replace(later.judge, frozen_as="final"))), "trust")
    assert "People rated 20 works" in trust
    assert "Measured when the judge was frozen as final." in trust


def test_errors_are_never_scores(store):
    evaluation = evaluated(store, LOW[:2])
    failed = [
        verdict._replace(status="error", value=None, rationale="Refused by 10.0.0.7")
        for work in evaluation.works
        for verdict in verdicts_of(work, 3, 3)
    ]
    html = written(store, replace(evaluation, verdicts=to_frame(failed)))
    assert "undecided for all 2 works. 8 of 8 verdicts are errors" in words_of(html, "result")
    assert "A judge scored 0 of the 2 works" in words_of(html, "layers")
    assert "10.0.0.7" not in html


@pytest.mark.parametrize(
    ("layers", "says"),
    [
        (["requirement"], "Works that fail a requirement: 0 of 6."),
        (["diagnostic"], "These works have no graded scores."),
        (["quality"], "Quality averages 2.50"),
    ],
)
def test_a_rubric_may_have_one_layer(store, layers, says):
    whole = evaluated(store, LOW)
    rubric = Rubric.from_data({layer: RUBRIC.to_data()[layer] for layer in layers})
    verdicts = whole.verdicts[whole.verdicts["layer"].isin(layers)]
    evaluation = replace(whole, judge=replace(whole.judge, rubric=rubric), verdicts=verdicts)
    assert says in words_of(written(store, evaluation), "result")
    assert "These are the same works" in words_of(written(store, whole, evaluation), "result")


def test_the_size_does_not_grow_with_the_works(store):
    small = evaluated(store, LOW)
    works = [work_of(index) for index in range(10_000)]
    verdicts = [
        v for i, work in enumerate(works) for v in verdicts_of(work, *((1, 1) if i == 7777 else (3, 4)))
    ]
    html = written(store, replace(small, works=works, verdicts=to_frame(verdicts)))
    assert len(html) < len(written(store, small)) + 10_000
    assert "over 10,000 works" in words_of(html, "result")
    assert "Lowest mean Title OWN7777" in words_of(html, "examples")
    assert "They read 1,000 of the 10,000 works" in words_of(html, "trust")


@pytest.mark.parametrize(
    ("rubric", "three"),
    [
        (
            preset("first-episode-ja"),
            "機能している。完成した作品の標準的な水準で、改善の余地はあるが狙いは伝わる。",
        ),
        (Rubric.from_data({"quality": {"scale": "- ３点：普通"}}), "普通"),
        (Rubric.from_data({"quality": {"scale": "3.5 is not a score\n3-4 are rare"}}), None),
    ],
)
def test_what_a_3_means_is_read_from_the_rubric(rubric, three):
    assert meanings.by_score(rubric.quality.scale, ONE_TO_FIVE).get(3) == three


@pytest.mark.parametrize("lowest", [0, 1])
def test_wording_for_a_shorter_scale_gives_no_meanings(lowest):
    assert meanings.by_score(preset("rag-en").quality.scale, Range(lowest, 10)) == {}


def test_the_command_writes_in_the_chosen_language_in_read_only_mode(store, cli, tmp_path, monkeypatch):
    before, after = evaluated(store, LOW).run.id, evaluated(store, HIGH, "v2").run.id
    monkeypatch.setenv("SANSO_READ_ONLY", "1")
    monkeypatch.setattr(i18n, "_catalogue", lambda code: {"Better": "改善"} if code == "ja" else {})
    output = tmp_path / "new" / "report.html"
    done = cli("report", before, after, "--output", output, "--language", "ja", "--no-texts", "--no-quotes")
    html = output.read_text(encoding="utf-8")
    assert (done.status, done.json) == (0, {"output": str(output), "bytes": output.stat().st_size})
    assert '<html lang="ja">' in html
    assert "改善" in words_of(html, "result")
    assert "QuotedOWN" not in html
    assert "QuotedOWN" in api.report(before, output=output).read_text(encoding="utf-8")


def test_the_table_of_works_is_exported_as_markdown(store, cli, tmp_path):
    done = cli("export", "scores", evaluated(store, LOW).run.id, "--output", tmp_path / "scores.md")
    assert done.json["rows"] == 6
    assert "| Title OWN1 | 1.50 | 1×1, 2×1 | 1 | 2 |" in (tmp_path / "scores.md").read_text(encoding="utf-8")


def test_bad_arguments_are_explained_and_overwrite_nothing(store, cli, tmp_path):
    run, table, page = evaluated(store, LOW).run, tmp_path / "works.csv", tmp_path / "report.html"
    for file in table, page:
        file.write_text("kept")
    for run_id, output, message in [
        (run.id, table, "must end in .html"),
        (run.source_id, page, "has not been judged yet"),
        (run.id, table / "report.html", "Cannot write"),
    ]:
        done = cli("report", run_id, "--output", output)
        assert done.status == 1
        assert message in done.error
    assert table.read_text() == page.read_text() == "kept"
    with pytest.raises(api.SansoError, match="one of: en, ja"):
        api.report(run.id, output=page, language="fr")


def test_a_true_quote_with_credentials_is_not_called_invented(store):
    work = Work("w", "Open https://bob:pw1@x.example now.", {"question": "Is https://bob:pw2@y.example up?"})
    found = evaluated(store, [(2, 3)], works=[work])
    quotes = [(work.text, work.question)] * len(found.verdicts)
    words = words_of(written(store, replace(found, verdicts=found.verdicts.assign(evidence=quotes))))
    assert "from question" in words
    assert not re.search("not in the text(?!,)|pw1|pw2", words)
