"""Prints a workbook's first sheet as a JSON list of records, by the format's own rules. A formula is an error."""
import json, re, sys, zipfile
from xml.etree import ElementTree

book = zipfile.ZipFile(sys.argv[1])
part = lambda name: ElementTree.fromstring(book.read(f"xl/{name}.xml"))
unescape = lambda text: re.sub(r"_x([0-9a-fA-F]{4})_", lambda match: chr(int(match[1], 16)), text)
strings = [unescape("".join(entry.itertext())) for entry in part("sharedStrings")]


def value_of(cell):
    assert cell.find("{*}f") is None, "a formula"
    text = cell.findtext("{*}v")
    return {"s": lambda: strings[int(text)], "b": lambda: text == "1"}.get(cell.get("t"), lambda: float(text))()


rows = [
    {cell.get("r").rstrip("0123456789"): value_of(cell) for cell in row if len(cell)}
    for row in part("worksheets/sheet1").iterfind(".//{*}row")
]
print(json.dumps([{rows[0][column]: value for column, value in row.items()} for row in rows[1:]]))
