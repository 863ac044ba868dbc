"""The content words of English and Japanese text, with no dictionary or model."""

import re
from functools import cache, lru_cache

_KANJI = "[一-鿿々](?![けきりみ][一-鿿])"
# Japanese has no spaces, but most of its content words are two or three kanji, or katakana.
_WORD = re.compile(
    r"[^\W\d_ぁ-ヿ一-鿿]{4,}"
    r"|(?=[^\0-~])(?:"  # spares English text the rest
    "主人公|ありきたり|ありがち|ありふれ"
    "|[一-鿿][けきりみ][一-鿿]"  # compounds such as 受け身
    f"|(?:{_KANJI}){{2}}(?:{_KANJI}(?!{_KANJI}))?"
    "|[ァ-ヺー]{3,})"
)
# What any rubric or rationale says, whatever the work is like.
_JUDGING = """
    ability answer applies apply aspect assessment author beginning capped caps character clear clearly
    concrete criteria criterion does doesn effect element ending episode evidence fails feel feels flaw
    give given gives good itself judge judged just lack lacking lacks large largely later level like limit
    line lines little main make makes merely narrative narrator opening ordinary overall part partly passage
    piece point points problem protagonist quality quite rating rationale read reader reading reads really
    reason reply response result rubric rule said says scale scene score sentence shared show shown shows
    simply story strength strong text thing triggers verdict weak weakness work works writing
    評価 採点 点数 得点 判断 判定 理由 根拠 基準 項目 観点 水準 上限 該当 適用 共通 全体 部分 部分的 程度
    本文 文章 作品 物語 本作 主人公 人物 読者 読み手 語り手 場面 冒頭 出来事 内容 能力 回答 機能 効果
    明確 明快 十分 一方 一応 以上 以下 最大 最後 最初 中心 自体 弱点 欠点 問題 重要 成立 標準 第一話
"""


def terms(text: str) -> dict[str, str]:
    """Each content word under its stem, as it was first written."""
    found: dict[str, str] = {}
    for word in _WORD.findall(text):
        if (stem := _content_stem(word)) and stem not in found:
            found[stem] = word
    return found


@lru_cache(maxsize=100_000)
def _content_stem(word: str) -> str:
    """Empty for a word that says nothing about a work."""
    return "" if {word.casefold(), _stem(word)} & _ignored() else _stem(word)


def _stem(word: str) -> str:
    """Crude, but it joins `passive` with `passivity`, and 説明的 with 説明過多."""
    if "一" <= word[0] <= "鿿":
        return word[:2]
    return word.casefold().removesuffix("s")[:5]


@cache
def _ignored() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset({*ENGLISH_STOP_WORDS, *map(_stem, _JUDGING.split())})
