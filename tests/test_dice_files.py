import zipfile
from contextlib import suppress
from fractions import Fraction as F

import openpyxl
import pytest
from conftest import EMBER, ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from odf import opendocument, table, text

from dicemath import DiceError, at_least, read_dice, roll
from dicemath._games.spiral import SPIRAL
from dicemath._input.dice_file import parse

CLEAN = (ROOT / "notebooks" / "ember.csv").read_text()
ROWS = [[int(c) if c.isdigit() else c or None for c in line.split(",")] for line in CLEAN.split()]


def faces(data, name="ember.csv", sheet=None):
    data = data.encode() if isinstance(data, str) else data
    return {die.name: die.faces for die in parse(data, name, sheet, print)}


def test_the_examples():
    ember = roll("3 ember", read_dice(EMBER), [("boons", "banes")])
    assert ember.chance(at_least(3, "hits")) == F(19, 36)
    assert ember.chance(at_least(1, "boons")) == F(463, 2916)
    spiral = read_dice(ROOT / "notebooks" / "spiral.csv")
    assert spiral[0].faces == SPIRAL.faces
    assert roll("3 spiral", spiral).distribution() == roll("3 spiral").distribution()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(";2;", ";2,0;"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-8-sig"),
        ("Mes dés, première édition\n\n" + CLEAN).encode("cp1252"),
        "Version,2\n" + CLEAN,
        "Die\n" + CLEAN.replace("die,", "").replace("ember,", ""),
        "Die,My ember\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.upper().replace(",", " , ").replace("\n", "\r\n,,,\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("yes", "TRUE").replace("3", "3.0"),
        CLEAN.replace("yes", "x"),
        CLEAN.replace(",3,", ",3.00E+00,"),
        CLEAN.replace("die,", "").replace("ember,", ""),
    ],
)
def test_a_file_as_people_save_it(saved):
    assert faces(saved) == faces(CLEAN)


def workbook(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path.read_bytes()


def ods(path, rows, repeat=1):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="dice")
    for row in rows:
        sheet.addElement(line := table.TableRow(numberrowsrepeated=repeat))
        for value in row:
            kind = (
                {"valuetype": "float", "value": value}
                if isinstance(value, int)
                else {"valuetype": "string"}
            )
            line.addElement(cell := table.TableCell(**kind if value else {}))
            if value:
                cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(path)
    return path.read_bytes()


def test_workbooks(tmp_path):
    path = tmp_path / "a.xlsx"
    assert faces(ods(tmp_path / "a.ods", ROWS)) == faces(CLEAN)
    ticked = [[], ["My dice"], *ROWS[:-1], [*ROWS[-1][:-1], True]]
    assert faces(workbook(path, {"Notes": [["about"]], "Dice": ticked})) == faces(CLEAN)
    both = workbook(path, {"Old": ROWS[:2], "New": ROWS})
    assert faces(both, sheet="new") == faces(CLEAN)
    with pytest.raises(DiceError, match="--sheet: 'Old' or 'New'"):
        faces(both)


@pytest.mark.parametrize("cell", ["=1+1", "#DIV/0!"])
def test_a_cell_with_no_value_is_not_read_as_zero(tmp_path, cell):
    with pytest.raises(DiceError, match="row 5, column 3"):
        faces(workbook(tmp_path / "a.xlsx", {"Dice": [*ROWS, ["ember", 1, cell]]}))


def test_a_merged_cell_counts_in_each_row(tmp_path):
    book = openpyxl.Workbook()
    for cell in ("hits", 0, 1):
        book.active.append([cell])
    book.active.merge_cells("A3:A4")
    book.save(path := tmp_path / "m.xlsx")
    assert roll("m", read_dice(path)).mean() == F(2, 3)


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        ("hits,boons\n1,\n,1\n,\n", "row 4 is empty"),
        ("die,qty,hits\na,5,0\na,1,1\n", "name it count"),
    ],
)
def test_what_may_be_misread_gets_a_notice(content, remark):
    parse(content.encode(), "a.csv", None, (notices := []).append)
    assert remark in notices[0] and "with 2 sides" in notices[0]


def test_huge_workbooks_are_refused_before_they_are_read(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "hits", 1
    book.save(path := tmp_path / "a.xlsx")
    for data in (path.read_bytes(), ods(tmp_path / "a.ods", ROWS, 10**6)):
        with pytest.raises(DiceError, match="cells"):
            faces(data)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", b" " * 30_000_000)
    with pytest.raises(DiceError, match="unpacks"):
        read_dice(path)


def test_labels_are_skipped_unless_face_gives_the_values(tmp_path):
    (path := tmp_path / "Coin.csv").write_text("face,hits,notes\n1,1,heads\n2,,tails\n")
    with pytest.warns(UserWarning, match="'face' and 'notes'"):
        assert roll("coin", read_dice(path)).mean() == F(1, 2)
    path.write_text("face,count\n1,1\n4,2\n")
    assert roll("coin", read_dice(path)).mean("value") == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("die,hits\n", "no faces"),
        ("1,2\n3,4\n", "expected a header"),
        ("die,hits\na,1.5\n", r"row 2, column 2 \('hits'\): expected a whole number"),
        ("die;hits\na;1.000\n", "1 or 1000"),
        ("die,hits\na,1\n,2\n", "row 3, column 1"),
        ("die,hits\nember,1\nember.,2\n", "row 3, column 1.*almost 'ember'"),
        ("die,hits\nember,1\nｅｍｂｅｒ,2\n", "almost 'ember'"),
        ('die,hits,notes\na,1,"big\na,0,x\n', "row 2, column 3: a stray quote"),
        ('hits,notes\n0,"\n1,hit\n1,"\n', "stray quote"),
        ("face,count,hits\nblank,2,0\nhit,3,1\nTotal,5,\n", "row 4, column 1: a row of totals"),
        ("die,hits\na,1,2\n", "no name"),
        ("die,hits,Hits\na,1,2\n", "two columns"),
        ("die,probability\na,1\n", "output column"),
        ("die,count,hits\na,-1,1\n", "at least 0"),
        ("die,hits,explodes\na,1,maybe\n", "yes or no"),
        ("die,hits,explodes\na,1,yes\n", "never ends"),
        ("hits,boons\n1,\n,\n,1\n", "row 3 is empty"),
    ],
)
def test_what_is_ambiguous_is_refused(content, message):
    with pytest.raises(DiceError, match=message):
        faces(content)


CELLS = [
    "die",
    "count",
    "hits",
    "explodes",
    "face",
    "1",
    "0",
    "-2",
    "x",
    ",",
    ",",
    ";",
    "\n",
    "\n",
    '"',
    "\0",
]


@settings(max_examples=1000)
@given(
    st.binary(max_size=40)
    | st.binary(max_size=40).map(b"PK\x03\x04".__add__)
    | st.text(max_size=40).map(str.encode)
    | st.lists(st.sampled_from(CELLS), max_size=20).map(lambda cells: "".join(cells).encode())
)
def test_any_file_gets_dice_or_our_error(data):
    with suppress(DiceError):
        assert all(die.sides for die in parse(data, "any.csv", None, print))
