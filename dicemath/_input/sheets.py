"""The cells of a spreadsheet file, as rows of text, however it was saved."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from dicemath._text.errors import DiceError, find

MAX_BYTES = 5_000_000
MAX_UNPACKED = 20_000_000
MAX_CELLS = 2_000_000  # in the rectangle around a sheet's values

Rows = list[list[str]]


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    if data.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        encodings = ["utf-32"]
    elif data.startswith((b"\xff\xfe", b"\xfe\xff")):
        encodings = ["utf-16"]
    elif b"\0" in data:
        encodings = ["utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding)
        except UnicodeError:
            continue
    raise DiceError("it is neither text nor a workbook; save it as CSV (UTF-8), xlsx or ods")


def text_readings(text: str) -> Iterator[Rows]:
    """The rows under each separator that the text might use."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    declared = re.match(r'"?sep=(.)"?[ \t]*(?=[\r\n])', text, re.IGNORECASE)
    separators = [declared[1]] if declared else [s for s in "\t;,|" if s in text] or [","]
    text = text[declared.end() :] if declared else text
    for separator in separators:
        try:
            lines = io.StringIO(text, newline="")
            yield list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except (csv.Error, ValueError) as error:
            raise DiceError(f"it cannot be read as CSV: {error}") from None


def workbook_sheets(data: bytes, sheet: str | None) -> dict[str, Rows]:
    """The rows of the named sheet of an xlsx or ods file, or of every visible sheet."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        data = _checked(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            names = [find("sheet", sheet, book.sheet_names)]
        return {name: _sheet_rows(book.get_sheet_by_name(name)) for name in names}
    except (DiceError, KeyboardInterrupt):
        raise
    except BaseException as error:  # The reader is in Rust, whose panics are no Exception.
        raise DiceError(f"it cannot be read as an xlsx or ods workbook: {error}") from None


def _sheet_rows(sheet: Any) -> Rows:
    """A cell that is merged down several rows counts in each of them."""
    rows = [
        [str(cell).removesuffix(".0" * isinstance(cell, float)) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(rows) and left < len(rows[top]):
            _check_cells((bottom + 1) * len(rows[top]))
            rows += [[""] * len(rows[top]) for _ in range(len(rows), bottom + 1)]
            for row in rows[top : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _checked(data: bytes) -> bytes:
    """A workbook that is safe to hand to the reader.

    The reader allocates the whole rectangle around a sheet's values, and reads an error or a
    formula that was never calculated as an empty cell, which would count as 0. So the rectangle
    is measured first, and such cells become text.
    """
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(item.file_size for item in source.infolist()) > MAX_UNPACKED:
            raise DiceError(f"it unpacks to more than {MAX_UNPACKED // 10**6} MB")
        if not {"xl/workbook.xml", "content.xml"} & set(source.namelist()):
            raise DiceError("it is an archive, but not an xlsx or ods workbook")
        for name in source.namelist():
            content = source.read(name)
            if name == "content.xml":
                _check_cells(_ods_cells(ElementTree.fromstring(content)))
            elif re.search(rb"<(\w+:)?sheetData\b", content):
                root = ElementTree.fromstring(content)
                _check_cells(_xlsx_cells(root))
                content = ElementTree.tostring(root)
            target.writestr(name, content)
    return copy.getvalue()


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise DiceError(f"its values are spread over more than {MAX_CELLS:,} cells")


def _xlsx_cells(root: ElementTree.Element) -> int:
    height = width = 0
    for number, row in enumerate(root.iterfind(".//{*}sheetData/{*}row"), 1):
        for column, cell in enumerate(row, 1):
            if not len(cell):
                continue
            place = re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "").upper())
            if place:
                column = sum((ord(c) - 64) * 26**i for i, c in enumerate(place[1][::-1]))
            height = max(height, int(place[2] if place else row.get("r", number)))
            width = max(width, column)
            formula, value = cell.find("{*}f"), cell.findtext("{*}v")
            if formula is not None and not value and cell.get("t") != "str":
                cell[:] = [ElementTree.Element(formula.tag[:-1] + "v")]
                cell[0].text = f"={formula.text} (a formula with no saved value)"
                cell.set("t", "str")
            elif cell.get("t") == "e":
                cell.set("t", "str")
    return height * width


def _ods_cells(root: ElementTree.Element) -> int:
    def attribute(element: ElementTree.Element, name: str, default: str = "") -> str:
        return next((v for key, v in element.items() if key.endswith("}" + name)), default)

    cells = 0
    for table in root.iterfind(".//{*}table"):
        bottom = height = width = 0
        for row in table.iterfind(".//{*}table-row"):
            bottom, right = bottom + int(attribute(row, "number-rows-repeated", "1")), 0
            for cell in row:
                right += int(attribute(cell, "number-columns-repeated", "1"))
                kinds = [v for key, v in cell.items() if key.endswith("}value-type")]
                if "error" in kinds or (attribute(cell, "formula") and not kinds and not len(cell)):
                    raise DiceError(f"row {bottom}, column {right}: its formula gives no value")
                if kinds and attribute(cell, "number-rows-spanned", "1") != "1":
                    raise DiceError(f"row {bottom}, column {right}: split these merged cells")
                if kinds or len(cell):
                    height, width = bottom, max(width, right)
        cells += height * width
    return cells
