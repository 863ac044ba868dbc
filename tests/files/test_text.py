import pytest

from sanso.base.errors import SansoError
from sanso.files.text import decode, read_text

JAPANESE = ["はい", "山田", "東京", "第一話", "評価者", "吾輩は猫である。", "①髙橋～", "物語の一貫性"]
WESTERN = ["café", "It’s fine", "“Hello,” she said.", "£5", "€10", "© 2020", "São Paulo", "Åsa", "wait…"]
OTHER = ["猫", "ｶﾀｶﾅ", "😀", "한국어", "Привет", "a\u200bb", "+ADw-", "( ﾟ∀ﾟ)", "a", "½ cup"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [(JAPANESE, "cp932"), (WESTERN, "cp1252"), *((JAPANESE + WESTERN + OTHER, name) for name in UNICODE)],
)
@pytest.mark.parametrize(
    "frame", ["{}", "work_id,text\n1,{}\n", "w1,ann,plot,3\n" * 300 + "w1,{},plot,3\n"], ids=len
)
def test_short_texts_are_read_as_saved(texts, encoding, frame):
    saved = [frame.format(text) for text in texts]
    assert [decode(text.encode(encoding), "f") for text in saved] == saved


@pytest.mark.parametrize(("encoding", "lines"), [("utf-8", 30_000), ("cp932", 1000)])
def test_japanese_after_a_long_plain_start_is_read(encoding, lines):
    text = "Plain words.\n" * lines + "吾輩は猫である。"
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("name", ["鈴木", "伊藤", "中村", "たなか"])
def test_a_name_that_reads_in_two_encodings_is_refused_and_not_garbled(name):
    text = "work_id,rater,criterion,score\n" + f"1,{name},relevance,4\n" * 5
    with pytest.raises(SansoError, match="could be Shift_JIS or Windows-1252"):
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
        file.truncate(501 * 2**20)
    with pytest.raises(SansoError, match=r"big\.txt is larger than 500 MB"):
        read_text(tmp_path / "big.txt")
