import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.locales.address import Area
from pipelines.locales.ja import addresses
from pipelines.locales.ja.addresses import gazetteer
from pipelines.locales.ja.numerals import KANJI_DIGITS, to_number
from pipelines.text import fold

STREET = "東京都港区芝1-2-3"


def to_kanji(number: int) -> str:
    tens, ones = divmod(number, 10)
    return (KANJI_DIGITS[tens] if tens > 1 else "") + ("十" if tens else "") + (KANJI_DIGITS[ones] if ones else "")


def only(text, near=()):
    (address,) = addresses.find_addresses(fold(text), near)
    return address


@pytest.mark.parametrize(
    ("building", "rest"),
    [
        ("見本荘", ""),
        ("はなビル2階", ""),
        ("-4F", ""),
        (" 見本ビル3階", " 田町駅より徒歩3分"),
        (" 見本ビル3階", "にあります"),
        (" 見本ビル2F", " 見本歯科"),
        (" 見本ビル2F", " 10:00~19:00"),
        (" グラン ミホン402", " TEL03-0000-0000"),
        ("、見本ビル2F", ""),
        (" (見本ビル 3F)", ""),
        ("", "(JR田町駅 徒歩5分)"),
        ("", "Google Mapで見る"),
        ("", " [MAP]"),
        ("", " 03-0000-0000"),
        ("", " カフェ見本"),
        ("", " 店舗案内"),
        ("", " 地下鉄三田駅"),
        ("", " 料金 1500"),
        ("", "に移転しました"),
    ],
)
def test_an_address_ends_with_its_building(building, rest):
    text = f"見本商店{STREET}{building}{rest}"
    address = only(text)
    assert text[address.start : address.end] == STREET + building


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("港区麻布十番一丁目2番3号", "東京都港区麻布十番1-2-3"),
        ("千代田区1番町10の1", "東京都千代田区一番町10-1"),
        ("東京都 港区 芝 1-2-3-405", "東京都港区芝1-2-3 405"),
        ("港区芝1丁目2番3号 405号室", "東京都港区芝1-2-3 405"),
        ("港区芝1-2-3 見本ビルディング地下1階", "東京都港区芝1-2-3 見本ビルB1"),
        ("札幌市中央区大通り西12丁目", "北海道札幌市中央区大通西12"),
        ("札幌市中央区南6 条西7 丁目93番地", "北海道札幌市中央区南六条西7-93"),
        ("嬉野市嬉野町大字下宿乙1185", "佐賀県嬉野市嬉野町下宿乙1185"),
        ("諏訪郡下諏訪町5805", "長野県諏訪郡下諏訪町5805"),
        ("福井市美山町第7号1番地", "福井県福井市美山町7-1"),
        ("一宮町中尾1082", "山梨県笛吹市一宮町中尾1082"),
        ("東京都東京都港区芝1-2-3", "東京都港区芝1-2-3"),
        # Abolished: the name is now a ward's, a prefix of towns, a city's, a town's, or gone.
        ("埼玉県大宮市桜木町1-7-5", "埼玉県さいたま市大宮区桜木町1-7-5"),
        ("岩手県水沢市大手町1-1", "岩手県奥州市水沢大手町1-1"),
        ("岩手郡滝沢村鵜飼字中鵜飼55", "岩手県滝沢市鵜飼中鵜飼55"),
        ("田無市南町5-6-13", "東京都西東京市南町5-6-13"),
        ("千葉県東葛飾郡沼南町大島田48-1", "千葉県柏市大島田48-1"),
        ("与野市下落合5-7-10", "与野市下落合5-7-10"),
    ],
)
def test_normalized_form(text, normalized):
    assert only(text).normalized == normalized


@pytest.mark.parametrize(
    "text",
    [
        "新宿区新宿3丁目駅から徒歩1分",
        "港区赤坂 2LDK 15万円",
        "横浜市中区山下町 3件",
        "図表1-2-3",
        "型番 100-0001 サイズ12",
        "横浜市文化祭2024",
    ],
)
def test_not_an_address(text):
    assert addresses.find_addresses(text) == []


@pytest.mark.parametrize("text", ["〒105-0014 芝1-2-3", "1050014 港区芝1-2-3", "港区芝1-2-3 〒105-0014"])
def test_a_postal_code_is_read_and_completes_the_address(text):
    address = only(text)
    assert (address.postal_code, address.normalized) == ("105-0014", STREET)


def test_a_postal_code_belongs_to_the_address_after_it():
    found = addresses.find_addresses(f"{STREET} 〒530-0001 大阪市北区梅田1-1-1")
    assert [address.postal_code for address in found] == [None, "530-0001"]


def test_the_surroundings_complete_a_short_address():
    assert only("府中市府中町1-1", [Area("広島県")]).region == "広島県"
    assert addresses.find_addresses("本町2-4") == []
    short = only("本町2-4", [Area("宮城県", "仙台市")])
    assert short.keys == only("仙台市青葉区本町2丁目4").keys


def test_a_town_is_not_taken_for_the_municipality_of_its_name():
    assert only("栄町1-2-3").region is None
    assert only("栄町123", [Area("栃木県", "佐野市")]).normalized == "栃木県佐野市栄町123"
    assert only("栄町安食台1-2").municipality == "印旛郡栄町"


def test_unsettled_addresses_keep_what_was_written():
    assert only("府中市府中町1-1").keys.local == only("広島県府中市府中町1-1").keys.local
    assert only("与野市本町1-2-3").keys.street != only("本町1-2-3").keys.street


def test_a_label_vouches_for_an_unknown_town_and_an_unmarked_building():
    assert addresses.find_addresses("見本台12") == []
    assert addresses.read_address("見本台12").keys.local == "見本台12"
    assert addresses.read_address(f"{STREET} ミホン TEL 03-0000-0000").keys.building == "ミホン"
    assert addresses.read_address("お問い合わせください") is None


def test_an_address_may_stop_at_its_town():
    assert not only("奈良県奈良市東向中町").has_number


@pytest.mark.parametrize(
    ("text", "following", "expected"),
    [
        ("〒105-0014", STREET, True),
        ("105-0014", STREET, True),
        ("兵庫県", "明石市", True),
        ("兵庫県 明石市", "東仲ノ町10-17", True),
        (STREET, "見本ビル5階", True),
        (STREET, "見本センター", False),
        (STREET, "見本タワー店", False),
        (STREET, "TEL 03-0000-0000", False),
        (STREET, "港区芝2-2-2 見本ビル5階", False),
        (f"{STREET} 5階", "別のビル", False),
        ("見本商店", STREET, False),
    ],
)
def test_lines_that_continue_an_address(text, following, expected):
    assert addresses.continues(text, following) is expected


@pytest.mark.parametrize(
    ("text", "areas"),
    [
        ("東京、大阪、名古屋", [Area("東京都"), Area("大阪府"), Area("愛知県", "名古屋市")]),
        ("東京都府中市", [Area("東京都", "府中市")]),
        ("大阪市北区、中央区", [Area("大阪府", "大阪市北区"), Area("大阪府", "大阪市中央区")]),
        ("横浜地区もしくは中津川地区", [Area("神奈川県", "横浜市"), Area("岐阜県", "中津川市")]),
        ("有楽町線 新富町駅", []),
        ("東海エリア", []),
        ("中央区", []),
        ("宮崎商事", []),
    ],
)
def test_areas(text, areas):
    assert addresses.find_areas(text) == areas


@pytest.mark.parametrize(
    ("text", "phone"),
    [
        ("TEL03-1234-5678", "03-1234-5678"),
        ("FAX 03-1234-0000 TEL 03(1234)5678", "03-1234-5678"),
        ("03-1234-0000(FAX) 0312345678", "03-1234-5678"),
        ("TEL/FAX 0562 (85) 9001", "0562-85-9001"),
        ("+81-3-1234-5678", "03-1234-5678"),
        ("ファックス 03-1234-0000", None),
        ("〒060-0001 2025-04-01", None),
    ],
)
def test_phones(text, phone):
    assert addresses.find_phone(text) == phone


@pytest.mark.parametrize(
    "text",
    [
        "横浜市では2025年4月から、市民3名の参加を募ります。",
        "家電市場へ参入2022",
        "堺市の実証実験へ参画2026.01",
        "市販後の調査を指示 2009-10-20",
        "資料1-3を参照",
        "氏名・住所等を記入",
    ],
)
def test_an_ordinary_page_fails_the_cheap_scan(text):
    assert not addresses.may_hold_address(text)


@pytest.mark.parametrize("text", ["神南１－２", "真岡市物井2012-3", "横浜市ときわ台12", "住所 字山田"])
def test_a_short_address_passes_the_cheap_scan(text):
    assert addresses.may_hold_address(text)


@pytest.mark.parametrize("text", ["福岡市中央区", "福岡県福岡市中央区"])
def test_a_bare_ward_is_no_town_of_an_abolished_city(text):
    assert addresses.read_address(text) is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("広島県安芸郡府中大須2丁目9-9", ["広島県安芸郡府中大須2丁目9-9"]),
        ("ほげ2丁目1-1", []),
        (f"{STREET} こもれび2号店", [STREET]),
        (f"{STREET} 芝荘 2号", [f"{STREET} 芝荘 2号"]),
    ],
)
def test_where_an_address_starts_and_ends(text, found):
    assert [text[each.start : each.end] for each in addresses.find_addresses(text)] == found


@pytest.mark.parametrize(
    ("text", "number"),
    [("千三百五十五", 1355), ("一三五五", 1355), ("25万5千", 255000), ("18.5万", 185000), ("1,200", 1200)],
)
def test_numerals(text, number):
    assert to_number(text) == number


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(gazetteer.municipalities()), st.tuples(*[st.integers(1, 99)] * 3))
def test_every_municipality_and_spelling_of_a_number_gives_one_form(area, numbers):
    front = f"{area.region}{area.municipality}見本台"
    plain = only(front + "{}-{}-{}".format(*numbers))
    assert (plain.region, plain.municipality) == area
    assert only(front + "{}丁目{}番{}号".format(*map(to_kanji, numbers))).normalized == plain.normalized
