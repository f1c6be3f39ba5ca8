import pytest

from pipelines.page_types.definition import load_page_types
from pipelines.page_types.fields import READINGS
from tests.support.pages import read_site, records_of

DRAW = "<title>秋のプレゼント｜こだま農園</title><p>ご応募の方の中から抽選で10名様に当たります。</p>"
NOTICE = 'threshold = 1\n[[features]]\nsignal = "records"\nweight = 1\n'


def giveaways(html, *names):
    return [tuple(record.get(name) for name in names) for record in records_of(DRAW + html, "giveaway")]


def notices(reading):
    return [found.fields for found in reading.observations if found.kind == "notice"]


def read_notice(folder, fields, html):
    (folder / "notice.toml").write_text(NOTICE + fields)
    return read_site({"/": html}, types=load_page_types([str(folder)]))["/"]


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>賞　品<td>新米5kg<tr><th>応募方法<td>はがき<tr><th>応募締切<td>{0}</table>",
        "<table><tr><th>賞品<th>応募方法<th>締切<tr><td>新米5kg<td>はがき<td>{0}</table>",
        "<ul><li>●賞品：新米5kg<li>●応募方法：はがき<li>●締切：{0}</ul>",
        "<p>【賞品】新米5kg<br>【応募方法】はがき<br>【応募期間】10月1日～{0}</p>",
        "<dl><dt>賞品<dd>新米5kg<dt>応募方法<dd>はがき<dt>応募期間<dd>10月1日から<br>～{0}<br>※発送は12月20日</dl>",
        "<h2>応募要項</h2><h3>賞品</h3><p>新米5kg</p><h3>応募方法</h3><p>はがき</p><h3>締切</h3><p>{0}</p>",
    ],
)
def test_a_giveaway_in_each_form(html):
    page = "<h1>新米プレゼント</h1>" + html.format("11月30日（月）必着")
    found = giveaways(page, "name", "prize", "how_to_enter", "deadline")
    assert found == [("新米プレゼント", "新米5kg", "はがき", "2026-11-30")]


def test_an_english_giveaway():
    html = """<title>Kayak giveaway | Otter Outfitters</title><p>One lucky winner will be drawn at random.</p>
    <p><b>Prize:</b> A touring kayak</p><p><b>How to enter:</b> Send us a photo</p>
    <p><b>Entry period:</b> November 1 - December 5, 2026</p>"""
    assert records_of(html, "giveaway") == [
        {
            "name": "Kayak giveaway",
            "prize": "A touring kayak",
            "winners": None,
            "announcement": None,
            "how_to_enter": "Send us a photo",
            "deadline": "2026-12-05",
        }
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "<div><p>賞品：{0}</p><p>応募方法：はがき</p>{1}</div>",
        "<h2>{0}が当たる</h2><p>賞品：{0}</p><p>応募方法：はがき</p>{1}",
    ],
)
@pytest.mark.parametrize("dated", ["新米", "りんご"])
def test_one_things_deadline_is_not_given_to_another(entry, dated):
    prizes = ("新米", "りんご")
    html = "".join(entry.format(prize, "<p>締切：2026年11月30日</p>" * (prize == dated)) for prize in prizes)
    assert giveaways(html, "prize", "deadline") == [(each, "2026-11-30" if each == dated else None) for each in prizes]


@pytest.mark.parametrize(
    "prizes",
    [
        "<table><tr><th>賞品<th>当選者数<tr><td>新米<td>3名<tr><td>りんご<td>7名</table>",
        "<dl><dt>賞品<dd>新米<dt>当選者数<dd>3名</dl><dl><dt>賞品<dd>りんご<dt>当選者数<dd>7名</dl>",
    ],
)
def test_terms_stated_once_hold_for_every_prize(prizes):
    html = f"<p>応募方法：はがき</p>{prizes}<p>締切：2026年11月30日</p>"
    assert giveaways(html, "prize", "winners", "how_to_enter", "deadline") == [
        ("新米", "3名", "はがき", "2026-11-30"),
        ("りんご", "7名", "はがき", "2026-11-30"),
    ]


def test_a_card_with_no_heading_does_not_take_its_neighbours():
    terms = "<p>賞品：{}</p><p>応募方法：はがき</p>"
    html = f"<h1>今月の懸賞</h1><div><h2>新米まつり</h2>{terms.format('新米')}</div><div>{terms.format('りんご')}</div>"
    assert giveaways(html, "name", "prize") == [("新米まつり", "新米"), ("今月の懸賞", "りんご")]


def test_a_posting_is_no_giveaway():
    html = """<h1>販売スタッフ募集</h1><dl><dt>職種<dd>販売スタッフ<dt>勤務地<dd>宮城県仙台市<dt>給与<dd>時給1,100円
    <dt>待遇<dd>誕生日プレゼントあり<dt>応募方法<dd>お電話ください<dt>応募締切<dd>2026年11月30日</dl>"""
    assert read_site({"/": html})["/"].types == ["job"]


READ = {
    "text": ("あさ<br>ひる", "あさ ひる"),
    "line": ("あさ<br>ひる", "あさ"),
    "date": ("令和8年11月3日～5日", "2026-11-03"),
    "last_date": ("令和8年11月3日～5日", "2026-11-05"),
    "time": ("午後2時30分から", "14:30"),
    "address": ("〒980-0811 宮城県仙台市青葉区一番町１－２－３", "宮城県仙台市青葉区一番町１－２－３"),
    "region": ("仙台市内", "宮城県"),
    "phone": ("事務局 ０２２－１２３－４５６７", "022-123-4567"),
    "pay": ("月給21万円～26万円", 210000),
    "link": ('くわしくは<a href="form/?a=1">こちら</a>', "http://site.example/form/?a=1"),
}


@pytest.mark.parametrize("reading", READINGS)
def test_each_way_of_reading_a_value(tmp_path, reading):
    text, value = READ[reading]
    fields = f'[fields.it]\nlabels.ja = ["あたい"]\nread = "{reading}"'
    found = read_notice(tmp_path, fields, f"<p>町のみなさまへのお知らせです。</p><dl><dt>あたい<dd>{text}</dl>")
    assert notices(found) == [{"it": value}]


def test_what_lacks_a_required_value_is_counted(tmp_path):
    fields = (
        '[fields.item]\nlabels.en = ["item"]\n[fields.found]\nlabels.en = ["found on"]\nread = "date"\nrequired = true'
    )
    html = "<table><tr><th>Item<th>Found on<tr><td>Scarf<td>October 2, 2026<tr><td>Glove<td>unknown</table>"
    reading = read_notice(tmp_path, fields, html)
    assert notices(reading) == [{"item": "Scarf", "found": "2026-10-02"}]
    assert reading.rejected["notice with no found"] == 1


@pytest.mark.parametrize(
    ("anchor", "texts", "values"),
    [
        ("address", ["宮城県仙台市青葉区本町1-2-3", "宮城県石巻市中央2-7-8"], None),
        ("date", ["2026年11月3日", "2026年12月5日"], ["2026-11-03", "2026-12-05"]),
    ],
)
def test_a_kind_may_hang_on_an_address_or_a_date_that_has_no_label(tmp_path, anchor, texts, values):
    fields = f'[fields.name]\nfallback = "heading"\n[fields.at]\nlabels.ja = ["あたい"]\nread = "{anchor}"\n'
    (tmp_path / "notice.toml").write_text(
        f'anchor = "{anchor}"\nmin_values = 1\n{NOTICE}{fields}[fields.fee]\nlabels.ja = ["料金"]'
    )
    html = f"<h1>お知らせ</h1><h2>ひまわり</h2><p>{texts[0]}<p>料金：無料<h2>すずらん</h2><p>{texts[1]}"
    first, second = values or texts
    assert notices(read_site({"/": html}, types=load_page_types([str(tmp_path)]))["/"]) == [
        {"name": "ひまわり", "at": first, "fee": "無料"},
        {"name": "すずらん", "at": second, "fee": None},
    ]


@pytest.mark.parametrize(
    ("kind", "html"),
    [
        ("place", "<h1>店舗案内</h1><dl><dt>店名<dd>あおば書店<dt>住所<dd>宮城県仙台市青葉区本町1-2-3"),
        ("job", "<h1>募集要項</h1><dl><dt>職種<dd>販売スタッフ<dt>勤務地<dd>宮城県仙台市<dt>給与<dd>時給1,100円"),
        ("event", "<h1>第3回 あおば音楽祭</h1><dl><dt>開催日時<dd>2026年11月3日 14:00<dt>会場<dd>あおばホール"),
    ],
)
def test_a_field_that_is_added_to_a_built_in_kind_is_stored(tmp_path, kind, html):
    (tmp_path / f"{kind}.toml").write_text('[fields.parking]\nlabels.ja = ["駐車台数"]')
    [record] = records_of(f"{html}<dt>駐車台数<dd>12台</dl>", kind, types=load_page_types([str(tmp_path)]))
    assert record["parking"] == "12台"
