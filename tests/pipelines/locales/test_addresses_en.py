import pytest

from pipelines.locales.address import Area
from pipelines.locales.en import addresses


@pytest.mark.parametrize(
    ("written", "rest", "normalized", "postal_code"),
    [
        ("100 N. Elm St., Ste 2, Nome, AK", " 99762-1234 at 7pm.", "100 N ELM ST, #2, NOME, AK", "99762-1234"),
        ("100 North Elm Street #2 Nome Alaska", " 99762", "100 N ELM ST, #2, NOME, AK", "99762"),
        ("100 Elm St, 2nd floor, Nome, AK", "", "100 ELM ST, FL 2, NOME, AK", None),
        ("100 elm street, Nome, AK", " 99762", "100 ELM ST, NOME, AK", "99762"),
        ("16 Oak Ave NW Washington, D.C.", " 20500", "16 OAK AVE NW, WASHINGTON, DC", "20500"),
        ("35 Fifth Avenue, New York, New York", " 10118", "35 5TH AVE, NEW YORK, NY", "10118"),
        ("12 Washington St, Indiana, PA", " 15701", "12 WASHINGTON ST, INDIANA, PA", "15701"),
        ("12 Oak Ave St. Louis, MO", "", "12 OAK AVE, ST LOUIS, MO", None),
        ("12 East Sample Las Vegas, NV", "", "12 E SAMPLE, LAS VEGAS, NV", None),
        ("45 S 900 E, Salt Lake City, UT", " 84102", "45 S 900 E, SALT LAKE CITY, UT", "84102"),
        ("P.O. Box 12, Nome, AK", " 99762", "PO BOX 12, NOME, AK", "99762"),
        ("10 S. Sample Ave.", " Join us in Portland, OR", "10 S SAMPLE AVE", None),
        ("29 Sample Blvd, Toronto, ON", " M5V 3L9", "29 SAMPLE BLVD, TORONTO, ON", "M5V 3L9"),
        ("10, rue Exemple, Montréal, QC", " H3B 4W5", "10 RUE EXEMPLE, MONTRÉAL, QC", "H3B 4W5"),
        ("22 High Street, Leeds", " LS1 4AB", "22 HIGH ST, LEEDS, UK", "LS1 4AB"),
        ("2-8-1 Shiba, Minato-ku, Tokyo", " 105-0014, Japan", "2-8-1 SHIBA, MINATO, TOKYO", "105-0014"),
        ("8-1, Shiba 2-chome, Minato City, Tokyo", "", "2-8-1 SHIBA, MINATO, TOKYO", None),
    ],
)
def test_addresses(written, rest, normalized, postal_code):
    text = f"Find us at {written}{rest}"
    (address,) = addresses.find_addresses(text)
    assert text[address.start : address.end] == written
    assert (address.normalized, address.postal_code) == (normalized, postal_code)
    assert addresses.may_hold_address(text)


@pytest.mark.parametrize(
    "text",
    [
        "January 5, 2024 Main Street Festival",
        "2024 Toy Drive",
        "10 Great Restaurants Portland, OR",
        "March 3 City Hall, Chicago, IL 60601",
        "7:00 PM Main Street Library, Nome, AK",
        "2025 North American Summit, Chicago, IL",
        "Copyright 2024 Sample Inc, Chicago, IL 60601",
    ],
)
def test_not_an_address(text):
    assert addresses.find_addresses(text) == []


def test_a_street_takes_the_only_place_that_the_page_names():
    chicago, nome = Area("IL", "Chicago"), Area("AK", "Nome")
    assert addresses.find_addresses("100 Elm St", [chicago])[0].keys.street == "il chicago 100 elm st"
    assert addresses.find_addresses("100 Elm St", [chicago, nome])[0].region is None


def test_a_label_vouches_for_a_street_with_no_type():
    assert addresses.find_addresses("220 Sample") == []
    assert addresses.read_address("220 Sample").keys.local == "220 sample"


@pytest.mark.parametrize(
    ("text", "following", "expected"),
    [
        ("100 Elm St", "Nome, AK 99762", True),
        ("100 Elm St", "Suite 12101", True),
        ("220 E. Sample", "Nome, AK", True),
        ("100 Elm St", "200 Oak Ave, Nome, AK", False),
        ("100 Elm St", "Sample Bakery", False),
        ("100 Elm St Nome, AK 99762", "Juneau, AK", False),
    ],
)
def test_lines_that_continue_an_address(text, following, expected):
    assert addresses.continues(text, following) is expected


@pytest.mark.parametrize(
    ("text", "areas"),
    [
        ("New York, NY or Austin, Texas", [Area("NY", "New York"), Area("TX", "Austin")]),
        ("Washington, DC", [Area("DC", "Washington")]),
        ("Remote - CA", [Area("CA")]),
        ("California, Texas", [Area("CA"), Area("TX")]),
        ("Osaka, Japan", [Area("大阪府")]),
        ("Kansas City", []),
        ("Sign IN here", []),
    ],
)
def test_areas(text, areas):
    assert addresses.find_areas(text) == areas


@pytest.mark.parametrize(
    ("text", "phone"),
    [
        ("Fax: 217-555-0101 Phone: 217.555.0100", "(217) 555-0100"),
        ("IL 62701 +1 217 555 0100", "(217) 555-0100"),
        ("Phone: 2175550100", "(217) 555-0100"),
        ("+44 20 7946 0000", "020 7946 0000"),
        ("62701-1234", None),
    ],
)
def test_phones(text, phone):
    assert addresses.find_phone(text) == phone


@pytest.mark.parametrize(
    ("text", "region", "municipality"),
    [
        ("2-14-3 Nishiki, Naka-ku, Nagoya", "愛知県", "名古屋市中区"),
        ("5-2 Motomachi Naka-ku Hiroshima", "広島県", "広島市中区"),
        ("Kyobashi 1-9-4, Chuo-ku, Tōkyō", "東京都", "中央区"),
        ("1 Chome-7-2 Shibata, Kita Ward, Osaka", "大阪府", "大阪市北区"),
        ("Minami 3 Higashi 2, Chuo-ku, Sapporo", "北海道", "札幌市中央区"),
        ("880 Sengokuhara, Hakone-machi, Kanagawa", "神奈川県", "足柄下郡箱根町"),
    ],
)
def test_a_romanised_address_has_its_japanese_area(text, region, municipality):
    (address,) = addresses.find_addresses(text)
    assert (text[address.start : address.end], address.region, address.municipality) == (text, region, municipality)


@pytest.mark.parametrize("text", ["2020 Olympics Tokyo", "10 Best Hotels, Kyoto"])
def test_a_number_before_a_prefecture_is_no_address(text):
    assert addresses.find_addresses(text) == []


@pytest.mark.parametrize(
    ("text", "is_address"),
    [
        ("Room 802, No.55, Huaihai Road, Xuhui District, Shanghai, 200031, China", True),
        ("Level 4, 18 Jalan Ampang, 50450 Kuala Lumpur, Malaysia", True),
        ("12 March, Messe Hall, Berlin, Germany", False),
        ("We have 3 plants in Laos, Cambodia, Thailand", False),
        ("Expo 2025, Milan, Italy", False),
    ],
)
def test_an_address_in_another_country_is_kept_whole(text, is_address):
    assert [text[each.start : each.end] for each in addresses.find_addresses(text)] == [text] * is_address
