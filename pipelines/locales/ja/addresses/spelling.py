"""One spelling for the many ways to write a place name, and the patterns of words.toml."""

import re
from functools import lru_cache

from pipelines.locales import read_toml
from pipelines.locales.ja.numerals import KANJI_NUMERALS, to_number
from pipelines.locales.patterns import Patterns

WORDS = Patterns(read_toml(__package__, "words"))

# Written as exclusions, because each range over all kanji takes milliseconds to compile.
LETTER = r"[^\W\d\x00-\xff①-⓿]"
KANJI = r"[^\W\d\x00-\xff①-⓿ぁ-ヿ]"

# The first character of each group stands for the others.
VARIANTS = (
    "ケヶヵがガ ノの之乃 ツっッつ 釜竈竃 藪薮籔 淵渕渊 崎﨑嵜碕 高髙 島嶋嶌 沢澤 浜濱濵 竜龍 桜櫻 国國 広廣 "
    "檜桧 曽曾 館舘 条條 辺邊邉 斉齊 斎齋 富冨 峰峯 野埜 万萬 栄榮 恵惠 徳德 真眞 寿壽 滝瀧 関關 塩鹽 芦蘆 諫諌 "
    "鴬鶯 蛎蠣 篭籠 鰺鯵 檮梼 頸頚 麹麴 吉𠮷 柳栁 桑桒 蔵藏 与與 仏佛 宝寶 槙槇 蓮蓮 穂穗 渓溪 稲稻 黒黑 横橫 祇祗"
)
_PLAIN = {ord(variant): group[0] for group in VARIANTS.split() for variant in group[1:]}
_PLAIN |= dict.fromkeys(range(0xD800, 0xE000), "?")  # the many-word search rejects lone surrogates

COUNTED_IN_TOWNS = "条|線|番町|番丁|番通|丁目|号|区"
_COUNTED = re.compile(f"([{KANJI_NUMERALS}]{{1,4}}|\\d{{1,3}}) ?(?={COUNTED_IN_TOWNS})")
_SECTION_MARK = re.compile("[大小]?字|[ -]|(?<=通)り")
_GRID_WITHOUT_UNIT = re.compile(r"(?<=[南北])(\d+)(?=[東西]$)")


def plain(text: str) -> str:
    """Variant characters in one form. Every character keeps its offset."""
    return text.translate(_PLAIN)


def with_digits(name: str) -> str:
    """北五条西 as 北5条西."""
    return _COUNTED.sub(lambda number: str(to_number(number[1])), name)


@lru_cache(maxsize=8192)
def locality_key(name: str) -> str:
    """A plain town and section, without the marks that writers may leave out."""
    return _GRID_WITHOUT_UNIT.sub(r"\1条", with_digits(_SECTION_MARK.sub("", name)))
