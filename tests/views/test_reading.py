import re

import pytest

from sanso.domain.works import strip_ruby
from sanso.views.scores.reading import prose


@pytest.mark.parametrize(
    ("text", "quotes", "marked"),
    [
        ("It’s late.\nGo home.", ["it's late. go"], ["It’s late.\nGo"]),
        ("One two three four", ["One … four"], ["One", "four"]),
        ("One two three", ["One two", "two three"], ["One two", " three"]),
        ("「待って」と彼女は言った。", ["『待って』と彼女"], ["待って」と彼女"]),
        ("a <b> c", ["<b>"], ["&lt;b&gt;"]),
        ("One two three", ["three … One", "four", ""], []),
    ],
)
def test_quotes_are_marked_where_they_stand(text, quotes, marked):
    assert re.findall("<mark>(.*?)</mark>", prose(text, quotes), re.DOTALL) == marked


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("｜漢字《かんじ》と|魔法《マジック》", "漢字と魔法"),
        ("下人《げにん》が", "下人が"),
        ("スキル《鑑定》を使う", "スキル《鑑定》を使う"),
    ],
)
def test_ruby_is_stripped_and_other_brackets_stay(text, plain):
    assert strip_ruby(text) == plain
