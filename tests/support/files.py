"""Lists as files of each format."""

import csv
import io
import json
import zipfile

from openpyxl import Workbook


def csv_of(rows, encoding="utf-8", delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def xlsx_of(sheets, merged=()):
    """`sheets` are rows by name; `merged` are ranges of the first."""
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.remove(book.active)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def json_of(header, rows):
    return json.dumps([dict(zip(header, row, strict=True)) for row in rows]).encode()


def zip_of(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return saved.getvalue()


def written(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n"


def drawn_table(rows, top=740, ruled=True):
    """None continues the cell above, and a line break wraps a text."""
    drawing = ""
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            if text is not None:
                tall = 1 + next((n for n, below in enumerate([*rows[number + 1 :], row]) if below[column] is not None))
                x, y = 20 + 190 * column, top - 28 * number
                drawing += f"{x} {y - 28 * tall} 190 {28 * tall} re S\n" * ruled
                drawing += "".join(written(x + 3, y - 12 * n, line) for n, line in enumerate(text.splitlines(), 1))
    return drawing


def pdf_of(*drawings):
    """A page for each drawing, in a standard Japanese font that is not embedded."""
    font = "/BaseFont /HeiseiKakuGo-W5"
    kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(drawings)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(drawings)} /MediaBox [0 0 595 842] >>",
        f"<< /Type /Font /Subtype /Type0 {font} /Encoding /UniJIS-UCS2-H /DescendantFonts [4 0 R] >>",
        f"<< /Type /Font /Subtype /CIDFontType0 {font} /FontDescriptor 5 0 R /W [1 95 500]"
        " /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>",
        "<< /Type /FontDescriptor /FontName /HeiseiKakuGo-W5 /FontBBox [-92 -250 1010 922] /Descent -221 >>",
    ]
    for drawing in drawings:
        resources = "/Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R {resources} >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{index}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def calendar_of(*events):
    lines = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{lines}END:VCALENDAR\n".replace("\n", "\r\n").encode()


def warc_record(url, body, date="2026-10-15T00:00:00Z", head="Content-Type: text/html", kind="response", more=""):
    block = f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    headers = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: {date}\r\nWARC-Target-URI: {url}\r\n{more}"
    return f"{headers}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
