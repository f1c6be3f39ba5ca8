"""Each layout, with no known pair. The names have no ending such as 店, so the markup alone must tell them."""

import pytest

from tests.support.pages import records_of

PLACES = [
    ("こもれび", "宮城県仙台市青葉区本町1-2-3", "022-111-0001"),
    ("青葉ベーカリー", "宮城県仙台市太白区長町4-5-6", "022-111-0002"),
    ("麦の音", "宮城県石巻市中央2-7-8", "0225-11-0003"),
    ("ブランジェ杜", "宮城県名取市増田3-9-1", "022-111-0004"),
]
GENRES = ["食パン", "洋菓子", "食パン", "天然酵母"]


def each(pattern, places=PLACES):
    return "".join(
        pattern.format(name=name, address=address, phone=phone, genre=GENRES[number % 4], number=number + 1)
        for number, (name, address, phone) in enumerate(places)
    )


def page(body, title="パンのお店"):
    return f"<title>{title}</title><nav><a href='/'>ホーム</a></nav><h1>{title}</h1>{body}<footer>© パンの会</footer>"


def found(body, fields=("name", "address", "phone"), **choices):
    return [tuple(map(record.get, fields)) for record in records_of(page(body), "place", **choices)]


LAYOUTS = {
    "rows": f"<table>{each('<tr><td>{name}<td>{address}<td>{phone}')}</table>",
    "rows with a number and a genre": "<table><tr><th>No.<th>業種<th>名称<th>代表者<th>所在地<th>FAX<th>電話"
    + each("<tr><td>{number}<td>{genre}<td>{name}<td>山田 {number}郎<td>{address}<td>022-999-000{number}<td>{phone}")
    + "</table>",
    "rows with a person between": f"<table>{each('<tr><td>{name}<td>山田 {number}郎<td>{address}<td>{phone}')}</table>",
    "rows, address first": f"<table>{each('<tr><td>{address}<td>{name}<td>{phone}')}</table>",
    "two rows an entry": f"<table>{each('<tr><td colspan=2>{name}<tr><td>{address}<td>{phone}')}</table>",
    "a table each": each(
        "<table><tr><th>店名<td>{name}<tr><th>業種<td>{genre}<tr><th>住所<td>{address}<tr><th>TEL<td>{phone}</table>"
    ),
    "a table each, name last": each(
        "<table><tr><th>住所<td>{address}<tr><th>TEL<td>{phone}<tr><th>店名<td>{name}</table>"
    ),
    "captions": each("<table><caption>{name}</caption><tr><th>住所<td>{address}<tr><th>電話<td>{phone}</table>"),
    "operator beside the name": each(
        "<table><tr><th>施設名<td>{name}<tr><th>法人名<td>株式会社{genre}"
        "<tr><th>住所<td>{address}<tr><th>電話<td>{phone}</table>"
    ),
    "transposed": f"<table><tr><th>名称{each('<td>{name}')}<tr><th>業種{each('<td>{genre}')}"
    f"<tr><th>住所{each('<td>{address}')}<tr><th>電話{each('<td>{phone}')}</table>",
    "transposed, unlabelled": f"<table><tr>{each('<th>{name}')}<tr>{each('<td>{address}')}"
    f"<tr>{each('<td>{phone}')}</table>",
    "nested tables": "<table>"
    + each("<tr><td><b>{name}</b><td><table><tr><td>住所<td>{address}<tr><td>電話<td>{phone}</table>")
    + "</table>",
    "dl": f"<dl>{each('<dt>{name}<dd>{address}<dd>TEL {phone}')}</dl>",
    "dl, address first": f"<dl>{each('<dt>{address}<dd>{name}<dd>TEL {phone}')}</dl>",
    "cards": each(
        "<div class='card c{number}'><span class=tag>{genre}</span><div class=name>{name}</div>"
        "<p>毎朝焼きたてを{number}種類そろえています。</p><p>{address}</p><footer>{phone}</footer></div>"
    ),
    "cards with the address in their footers": each("<div><h3>{name}</h3><footer>{address} {phone}</footer></div>"),
    "cards, address first": each("<div><p>{address}</p><h3>{name}</h3><p>{phone}</p></div>"),
    "linked cards": each("<a href=/s/{number}><img alt={name}の外観><p>{name}</p><p>{address}</p><p>{phone}</p></a>"),
    "headings": each(
        "<h2>{number}. {name}</h2><p>{genre}が自慢です。</p><h3>店舗情報</h3><p>住所：{address}<br>電話：{phone}</p>"
    ),
    "heading with a badge and a reading": each(
        "<div><h3><span class=cat>{genre}</span>{name}<small>（ぱんやさん）</small></h3>"
        "<p>{address}</p><p>{phone}</p></div>"
    ),
    "catch copy over the name": each(
        "<div><h3>{genre}ならおまかせください！</h3><h4>{name}</h4><p>{address}</p><p>{phone}</p></div>"
    ),
    "br runs": f"<p>{each('■{name}<br>〒980-0000<br>{address}<br>TEL {phone}<br><br>')}</p>",
    "br runs with a blurb": f"<p>{each('<b>{name}</b><br>{genre}<br>{address}<br>{phone}<br><br>')}</p>",
    "br runs, phone first": f"<p>{each('【{name}】<br>{phone}<br>{address}<br><br>')}</p>",
    "br runs, address first": f"<p>{each('{address}<br>{name}<br>{phone}<br><br>')}</p>",
    "paragraphs, address first": "<p>次のお店で買えます。</p>" + each("<p>{address}</p><p>{name}</p><p>{phone}</p>"),
    "labelled runs": each("<p>店名：{name}<br>住所：{address}<br>電話：{phone}</p>"),
    "one line": f"<ul>{each('<li>{name}　{address}　TEL:{phone}')}</ul>",
    "one line, in brackets": f"<ul>{each('<li>・{name}（{address}） {phone}')}</ul>",
    "one line, labelled": f"<ul>{each('<li>店名：{name} 住所：{address} 電話：{phone}')}</ul>",
    "one line, linked": f"<ul>{each('<li>[{genre}] <a href=/s>{name}</a> / {address} / {phone}')}</ul>",
    "one line, address first": f"<ul>{each('<li>{address} / {name} / {phone}')}</ul>",
    "all on one line": f"<p>{each('{name}：{address}（{phone}）、')}</p>",
    "pre": f"<pre>{each('{name}   {address}   {phone}' + chr(10))}</pre>",
    "spans with nothing between": each("<p><span>{name}</span><span>{address}</span><span>{phone}</span></p>"),
    "a genre before the name": f"<table>{each('<tr><td>{genre}<td>{name}<td>{address}<td>{phone}')}</table>".replace(
        "食パン", "パン"
    ).replace("天然酵母", "カフェ"),
    "a name quoted in a slogan": each("<h3>炭火で焼く本格派「{name}」</h3><p>{address}</p><p>{phone}</p>"),
    "the operator's address too": each(
        "<h3>{name}</h3><table><tr><th>住所<td>{address}<tr><th>電話<td>{phone}"
        "<tr><th>本社所在地<td>東京都港区芝2-{number}-1</table>"
    ),
    "an image as the heading": each(
        "<div><h3><img alt={name}></h3><p><b>創業{number}0年の味</b><p>{address}<p>{phone}</div>"
    ),
    "a subtitle": each("<div><h4>{name}</h4><h5>～{number}番人気の味～</h5><p>{address}<p>{phone}</div>"),
    "one line, prefecture first": each("<p>宮城 / {name} / {address} / {phone}</p>"),
    "blog posts": each(
        "<div><h2>寄り道 その{number}</h2><p>2026.05.0{number}<p>おいしかったです。"
        "<p><a href=/s>{name}</a>（パン / 杜駅）<br>{address}<br>{phone}</div>"
    ),
    "one label in every entry": each("<h2>{name}</h2><table><tr><th>本店<td>{address}<tr><th>電話<td>{phone}</table>"),
    "a member over the shop": each("<div><h3>佐藤 {number}郎</h3><p><a href=/s>{name}</a><p>{address}<p>{phone}</div>"),
    "a blurb under the name": each("<p>{name}<br>{genre}のお店<br>{address}<br>{phone}</p>"),
    "a ranking": each("<h2>第{number}位：{name}【駅近】｜{genre}が最高</h2><p>{address}<p>{phone}"),
    "two templates": f"<table>{each('<tr><td>{name}<td>{address}<td>{phone}', PLACES[:2])}</table>"
    + each("<div><h3>{name}</h3><p>{address}</p><p>{phone}</p></div>", PLACES[2:]),
    "under area headings": f"<h2>仙台市</h2>{each('<p>{name}<br>{address}<br>{phone}</p>', PLACES[:2])}"
    f"<h2>県東エリア</h2>{each('<p>{name}<br>{address}<br>{phone}</p>', PLACES[2:])}",
    "two entries a row": "<table>"
    + "".join(f"<tr>{each('<td>{name}<td>{address}<td>{phone}', PLACES[n : n + 2])}" for n in (0, 2))
    + "</table>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout):
    assert found(LAYOUTS[layout]) == PLACES


@pytest.mark.parametrize(
    "pattern",
    [
        "<tr><td>{name}<td>{genre}<td>{address}<td>{phone}",
        "<div><h3>{name}</h3><p>{genre}</p><p>{address}</p><p>{phone}</p></div>",
        "<h3>{name}</h3><p>{address}</p><p>{phone}</p>",
        "<b>{name}</b><br>{address}<br>{phone}<br>",
        "<dt>{name}<dd>{address}<dd>{phone}",
    ],
)
@pytest.mark.parametrize("missing", [0, 1, 2], ids=["name", "address", "phone"])
def test_a_missing_field_never_shifts_the_neighbours(pattern, missing):
    places = list(PLACES)
    places[1] = tuple("" if field == missing else value for field, value in enumerate(places[1]))
    body = each(pattern, places)
    expected = [(name, address, phone or None) for name, address, phone in places if name and address]
    assert found(f"<table>{body}</table>" if body.startswith("<tr>") else body) == expected


def test_an_area_cell_that_spans_rows_is_no_name():
    rows = each("<td>{name}<td>{address}<td>{phone}|").split("|")
    body = (
        f"<table><tr><td rowspan=2>まちなか{rows[0]}<tr>{rows[1]}<tr><td rowspan=2>うみべ{rows[2]}<tr>{rows[3]}</table>"
    )
    assert found(body) == PLACES


def test_a_name_that_spans_rows_has_each_address():
    body = f"""<table><tr><th>名称<th>所在地<tr><td rowspan=2>こもれび<td>{PLACES[0][1]}<tr><td>{PLACES[1][1]}
        <tr><td>麦の音<td>{PLACES[2][1]}</table>"""
    assert found(body, ("name", "address")) == [PLACES[0][:2], ("こもれび", PLACES[1][1]), PLACES[2][:2]]


@pytest.mark.parametrize("cells", [("<td rowspan=2>{}", ""), ("<td>{}", "<td>同上")])
def test_an_address_that_serves_two_rows_has_each_name(cells):
    body = f"""<table><tr><th>名称<th>所在地<th>電話<tr><td>中央公民館{cells[0].format(PLACES[0][1])}<td>{PLACES[0][2]}
        <tr><td>中央図書館{cells[1]}<td>{PLACES[1][2]}<tr><td>港児童館<td>{PLACES[2][1]}<td>{PLACES[2][2]}</table>"""
    assert found(body) == [
        ("中央公民館", *PLACES[0][1:]),
        ("中央図書館", PLACES[0][1], PLACES[1][2]),
        ("港児童館", *PLACES[2][1:]),
    ]


MUNICIPAL = """<table><tr><th>施設名<th>郵便番号<th>所在地<tr><td>北公民館<td>985-0873<td>中央2-1-1
    <tr><td>南公民館<td><td>八幡3丁目4番5号<tr><td>山の家<td><td>市川字城前27</table>"""


@pytest.mark.parametrize(
    "html",
    [
        f"<title>公民館の一覧｜多賀城市</title>{MUNICIPAL}",
        f"<title>公民館の一覧</title><h2>多賀城市の公民館</h2>{MUNICIPAL}",
        f"<title>公民館の一覧</title>{MUNICIPAL}<footer>宮城県多賀城市中央2丁目1番1号</footer>",
    ],
    ids=["title", "heading", "footer"],
)
def test_a_municipal_list_takes_its_city_from_the_page(html):
    records = records_of(html, "place")
    assert [(each["name"], each["address"], each["region"], each["municipality"]) for each in records] == [
        ("北公民館", "中央2-1-1", "宮城県", "多賀城市"),
        ("南公民館", "八幡3丁目4番5号", "宮城県", "多賀城市"),
        ("山の家", "市川字城前27", "宮城県", "多賀城市"),
    ]
    assert [each.get("postal_code") for each in records] == ["985-0873", None, None]


def test_the_region_is_the_seeds_or_none_when_the_page_does_not_settle_it():
    body = each("<h3>{name}</h3><p>府中市府中町{number}-1</p>")
    assert set(found(body, ("region",))) == {(None,)}
    assert set(found(body, ("region",), region_hint="広島")) == {("広島県",)}


def test_an_address_and_a_name_may_each_run_over_lines():
    body = each("<h3>杜の都<br>{name}</h3><p>〒980-0811<br>{address}<br>青葉ビル{number}階</p>")
    expected = [
        (f"杜の都 {name}", f"{address} 青葉ビル{n}階", "980-0811") for n, (name, address, _) in enumerate(PLACES, 1)
    ]
    assert found(body, ("name", "address", "postal_code")) == expected


def test_a_labelled_address_keeps_a_building_that_has_no_mark_of_one():
    body = each("<h3>{name}</h3><p>住所：{address} あおば 本町 <a href=/map>行き方</a></p>")
    assert found(body, ("address",)) == [(f"{address} あおば 本町",) for _, address, _ in PLACES]


def test_the_next_name_is_not_taken_for_a_building():
    places = [PLACES[0], ("みなとタワー", *PLACES[1][1:]), PLACES[2]]
    assert found(each("{name}<br>{address}<br>", places), ("name", "address")) == [place[:2] for place in places]


def test_a_labelled_address_needs_no_number():
    places = [("ほたるの湯", "大分県玖珠郡九重町田野", None), ("かじか庵", "竹田市直入町長湯", None)]
    assert found(each("<h3>{name}</h3><p>所在地：{address}</p>", places)) == places


def test_an_address_with_no_number_is_found_among_those_that_have_one():
    places = [*PLACES[:1], ("青の池", "北海道上川郡美瑛町白金", None), ("岬の灯台", "北海道勇払郡占冠村中トマム", None)]
    assert found(each("<h3>{name}</h3><p>{address}</p>", places), ("name", "address")) == [p[:2] for p in places]


def test_the_venues_of_weekly_classes_are_places():
    body = each("<h3>{name}教室</h3><p>日時：毎週火曜<br>会場：{address}</p>")
    assert found(body, ("name", "address")) == [(f"{name}教室", address) for name, address, _ in PLACES]


def test_a_long_list_is_read_to_its_end_with_its_odd_entries():
    places = [(f"こもれび{n}号", f"宮城県仙台市青葉区本町1-2-{n}", f"022-111-{n:04}") for n in range(1, 200)]
    rows = [each("<li><b>{name}</b><br>{address}<br>{phone}", [place]) for place in places]
    rows[101] = each("<li><b>{name}</b><br>新装開店しました。<br>{address}<br>{phone}", [places[101]])
    assert found(f"<ul>{''.join(rows)}</ul>") == places


def test_english_addresses_split_over_lines():
    html = """<html lang=en><title>Our Locations</title><h1>Our Locations</h1>
        <h3>Maple Corner</h3><p>100 N. Main St<br>Suite 4<br>Springfield, IL 62701<br>
        Fax: (217) 555-0100<br>(217) 555-0101</p>
        <h3>Riverside</h3><p>25 Oak Avenue<br>Peoria, IL 61602<br>Phone: (309) 555-0102</p>"""
    fields = ("name", "address", "region", "postal_code", "phone")
    assert [tuple(map(record.get, fields)) for record in records_of(html, "place")] == [
        ("Maple Corner", "100 N. Main St, Suite 4, Springfield, IL", "IL", "62701", "(217) 555-0101"),
        ("Riverside", "25 Oak Avenue, Peoria, IL", "IL", "61602", "(309) 555-0102"),
    ]
