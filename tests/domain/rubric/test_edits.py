import pytest

from sanso.base.errors import SansoError
from sanso.domain.rubric import edits
from sanso.domain.rubric.diff import changes
from tests.support.calls import rubric_of

RUBRIC = rubric_of(2)


@pytest.mark.parametrize(
    ("edit", "arguments", "summary"),
    [
        (edits.add_criterion, ("diagnostic", " 視点・距離 ", "Who sees?"), "Added 視点・距離"),
        (edits.remove_criterion, ("c0",), "Removed c0"),
        (edits.move_criterion, ("c0", "diagnostic"), "Moved c0 to Diagnostic"),
        (edits.rename_criterion, ("c0", "{plot}"), "Renamed c0 to {plot}"),
        (edits.set_value, (("quality", "scale"), "Be strict."), "Quality scale"),
    ],
)
def test_an_edit_changes_one_thing_and_the_digest(edit, arguments, summary):
    edited = edit(RUBRIC, *arguments)
    assert [change.summary for change in changes(RUBRIC, edited)] == [summary]
    assert edited.digest != RUBRIC.digest


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (edits.add_criterion, ("diagnostic", "c1 ", "x"), "already has a criterion named c1"),
        (edits.add_criterion, ("quality", " ", "x"), "it cannot be empty"),
        (edits.rename_criterion, ("c0", "c1"), "already has a criterion named c1"),
        (edits.rename_criterion, ("c0", "x" * 201), "one line of at most 200 characters"),
        (edits.remove_criterion, ("gone",), "has no criterion named gone"),
        (edits.set_value, (("quality", "criteria", "c0", "text"), " \n"), "it cannot be empty"),
    ],
)
def test_an_edit_that_would_lose_text_is_refused(edit, arguments, message):
    with pytest.raises(SansoError, match=message):
        edit(RUBRIC, *arguments)
