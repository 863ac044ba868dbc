from contextlib import suppress

import pytest

from sanso.base.errors import SansoError
from sanso.files.text import AmbiguousEncoding, decode, read_text

JAPANESE = ["はい", "山田", "東京", "第一話", "評価者", "吾輩は猫である。", "①髙橋～", "物語の一貫性"]
WESTERN = ["café", "It’s fine", "“Hello,” she said.", "£5", "€10", "© 2020", "São Paulo", "Åsa", "wait…"]
OTHER = [
    "猫",
    "ｶﾀｶﾅ",
    "😀",
    "한국어",
    "Привет",
    "a\u200bb",
    "+ADw-",
    "( ﾟ∀ﾟ)",
    "a",
    "½ cup",
    "\x1b[31mred\x1b[0m",
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


FRAMES = [
    "{}",
    "work_id,text\n1,{}\n",
    "w1,ann,plot,3\n" * 300 + "w1,{},plot,3\n",
    "It was a long, quiet day at the harbour. " * 50 + "{}",
]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("frame", FRAMES, ids=len)
def test_unicode_is_read_as_saved(encoding, frame):
    saved = [frame.format(text) for text in JAPANESE + WESTERN + OTHER]
    assert [decode(text.encode(encoding), "f") for text in saved] == saved


@pytest.mark.parametrize(
    ("texts", "encoding"), [([*JAPANESE, "林", "5円", "①", "ｶﾅ"], "cp932"), (WESTERN, "cp1252")]
)
@pytest.mark.parametrize("frame", FRAMES, ids=len)
def test_a_legacy_encoding_is_read_or_asked_about_and_never_garbled(texts, encoding, frame):
    for saved in map(frame.format, texts):
        with suppress(AmbiguousEncoding):
            assert decode(saved.encode(encoding), "f") == saved
        assert decode(saved.encode(encoding), "f", encoding) == saved


@pytest.mark.parametrize(
    ("text", "encoding"), [("吾輩は猫である。名前はまだ無い。", "cp932"), ("“Hello,” said José.", "cp1252")]
)
def test_ordinary_legacy_text_needs_no_question(text, encoding):
    assert decode(text.encode(encoding), "f") == text


def test_the_question_shows_both_readings():
    with pytest.raises(
        AmbiguousEncoding, match=r"Shift_JIS \(“1,林,4”\) or Windows-1252 \(“1,—Ñ,4”\).*--encoding"
    ):
        decode("1,林,4".encode("cp932"), "f")


@pytest.mark.parametrize(
    ("encoding", "message"), [("utf-8", "f is not text in utf-8"), ("hex", "hex is not an encoding")]
)
def test_a_wrong_encoding_is_refused(encoding, message):
    with pytest.raises(SansoError, match=message):
        decode("林".encode("cp932"), "f", encoding)


@pytest.mark.parametrize(("encoding", "lines"), [("utf-8", 30_000), ("cp932", 1000)])
def test_japanese_after_a_long_plain_start_is_read(encoding, lines):
    text = "Plain words.\n" * lines + "吾輩は猫である。"
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("name", ["鈴木", "伊藤", "中村", "たなか"])
def test_a_name_that_reads_in_two_encodings_is_refused_and_not_garbled(name):
    text = "work_id,rater,criterion,score\n" + f"1,{name},relevance,4\n" * 5
    with pytest.raises(SansoError, match=f"could be Shift_JIS .*{name}"):
        decode(text.encode("cp932"), "f")


def test_line_endings_do_not_change_a_text():
    assert {decode(f"a{end}b{end}".encode(), "f") for end in ("\n", "\r\n", "\r")} == {"a\nb\n"}


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00", b"text\x00", bytes(range(256))]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(SansoError, match=r"f is not text in a known encoding\. Save it as UTF-8\."):
        decode(data, "f")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(151 * 2**20)
    with pytest.raises(SansoError, match=r"big\.txt is larger than 150 MB"):
        read_text(tmp_path / "big.txt")
