"""Plain pages that list places, jobs and events, for tests of everything but extraction."""

from datetime import date, timedelta


def document(title, body):
    return f"<html lang='ja'><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"


def index(*paths):
    return document("ようこそ", "".join(f"<p><a href='{path}'>ご案内</a></p>" for path in paths))


def shop(number, phone=None):
    return f"あおば書房 第{number}店", f"宮城県仙台市青葉区本町3-{number}-1", phone or f"022-200-{number:04}"


def shop_list(shops):
    rows = "".join(f"<tr><td>{name}</td><td>{address}</td><td>{phone}</td></tr>" for name, address, phone in shops)
    return document("店舗一覧", f"<table><tr><th>店舗名</th><th>所在地</th><th>電話番号</th></tr>{rows}</table>")


def labelled(values):
    return (
        "<table>"
        + "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in values.items())
        + "</table>"
    )


def posting(title="法人営業", salary="月給20万円"):
    values = {
        "職種": title,
        "勤務地": "宮城県仙台市青葉区",
        "応募資格": "普通自動車免許",
        "給与": salary,
        "雇用形態": "正社員",
    }
    return document("募集要項", labelled(values))


def announcement(name="星空観察会", days_ahead=30):
    day = date.today() + timedelta(days_ahead)
    values = {
        "名称": name,
        "開催日時": f"{day.year}年{day.month}月{day.day}日 19:00",
        "会場": "あおば天文台",
        "参加費": "無料",
    }
    return document("イベントのご案内", labelled(values))
