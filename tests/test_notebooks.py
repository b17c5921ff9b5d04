"""Each notebook, with other values than its defaults."""

import json
import subprocess
import sys
from fractions import Fraction as F

import pytest
from conftest import EMBER, ROOT
from matplotlib.figure import Figure

from dicemath import DiceError, at_least, read_dice, roll
from dicemath._exhibits import display, study
from dicemath._exhibits.canvas import Picture
from dicemath._publishing import sources

NOTEBOOKS = {
    name: json.loads(path.read_text("utf-8")) for name, path in sources.notebooks().items()
}
PART_II = ["spiral-die", "spiral-hits", "spares-and-spirals", "spiral-metrics"]


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run a notebook's cells here, with parameters as papermill gives them."""

    def paint_only(picture, *formats):
        picture.paint(Figure())
        return b"", b""

    def run_cells(name, **parameters):
        outputs, names = [], {}
        monkeypatch.setattr(display, "_display", outputs.append)
        for cell in NOTEBOOKS[name]["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), names)
                if cell["metadata"].get("tags"):
                    assert set(parameters) <= set(names)
                    names |= parameters
        shown = [output[display.MIME] for output in outputs if "text/html" in output]
        prose = " ".join(" ".join(output.get("text/markdown", "").split()) for output in outputs)
        return {made["label"]: made for made in shown}, prose

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Picture, "render", paint_only)
    return run_cells


def cell(made, row, column):
    data = made["data"]
    value = next(r for r in data["rows"] if r[0] in (row, [str(row), None]))[
        data["header"].index(column)
    ]
    return F(value[1] or value[0])


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_saved_without_outputs_and_with_one_parameters_cell(name):
    code = [cell for cell in NOTEBOOKS[name]["cells"] if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] or cell["execution_count"] for cell in code)
    assert [cell["metadata"]["tags"] for cell in code if "tags" in cell["metadata"]] == [
        ["parameters"]
    ]


def test_every_notebook_is_in_the_book():
    assert {path.stem for path in (ROOT / "notebooks").glob("*.ipynb")} == set(NOTEBOOKS)


def white(dice, target):
    return roll(f"{dice} white").chance(at_least(target))


OTHER = [
    ("exploding-dice", {"max_sum": 15}, "small-counts", 15, "S(2, k)", 30),
    ("counting-rolls", {"max_dice": 12, "max_sum": 40}, "counts", 40, "n = 12", 486293153880),
    (
        "counting-rolls",
        {"faces": "0,1,2,3,3*", "blanks_to_fail": 3},
        "counts",
        "0 (fail)",
        "n = 4",
        17,
    ),
    ("spiral-die", {"max_dice": 12}, "spiral-outcomes", 12, "probability", F(1, 6**12)),
    ("spiral-hits", {"max_dice": 12, "max_tn": 9}, "high-hits", 12, "TN 24", F(1, 6**12)),
    (
        "spiral-hits",
        {"example_dice": 4, "example_tn": 2, "damage_steps": "1,1"},
        "bow",
        "moderate",
        "at least this",
        F(25, 48),
    ),
    (
        "spares-and-spirals",
        {"max_dice": 9, "max_tn": 2, "example_dice": 1},
        "spirals",
        9,
        "9+",
        F(5, 12) ** 9,
    ),
    (
        "spiral-metrics",
        {"max_dice": 12, "rolls": 2, "hits_needed": 3},
        "long-task",
        2,
        "chance of 3+",
        F(25, 48),
    ),
    ("formulas", {"max_dice": 12, "max_sum": 9, "b_file_terms": 5}, "growth", 9, "n = 2", 1),
    (
        "how-many-dice",
        {"max_dice": 12, "max_target": 7},
        "white-chances",
        6,
        "n = 12",
        white(12, 6),
    ),
    (
        "oathsworn-in-play",
        {"pool": "3 white", "defence": 6},
        "hit-points",
        1,
        "redraws: 0",
        F(1, 6),
    ),
    ("redraws", {"pool": "4 white", "max_redraws": 1}, "best-play", 6, "redraws: 1", F(365, 729)),
    (
        "cards-or-dice",
        {"max_dice": 4, "max_target": 6},
        "full-deck",
        6,
        "chance with cards",
        F(9253, 30940),
    ),
    ("abilities", {"max_dice": 3, "max_tn": 2}, "add-a-die", 1, "TN 1", F(1, 4)),
    (
        "abilities",
        {"dice_file": EMBER, "max_dice": 3},
        "add-a-die",
        1,
        "TN 1",
        F(2, 9),
    ),
    (
        "genesys",
        {"pools": "proficiency + challenge", "max_dice": 3},
        "genesys-matches",
        "A",
        "Genesys success",
        F(25, 72),
    ),
    (
        "your-dice",
        {"pool": "N proficiency + 1 challenge", "max_dice": 2},
        "own-success",
        1,
        "TN 1",
        F(25, 72),
    ),
    ("your-dice", {"pool": "Nd6kh3", "max_dice": 4}, "own-metrics", 4, "mean", F(15869, 1296)),
    (
        "abilities",
        {"pool": "Nd20kh1", "max_dice": 2, "max_tn": 2},
        "add-a-die",
        1,
        "TN 2",
        F(19, 400),
    ),
    ("your-dice", {"pool": "Nd6!", "max_dice": 3}, "own-metrics", 1, "mean", F(21, 5)),
    ("your-dice", {"pool": "N white", "max_dice": 5}, "own-metrics", 5, "mean", F(32, 9)),
    ("verdicts", {"source": "paper"}, "verdict-counts", "erratum", "Beaumont and Smith", 0),
]


@pytest.mark.parametrize(("name", "parameters", "label", "row", "column", "value"), OTHER)
def test_tables_follow_the_parameters(run, name, parameters, label, row, column, value):
    assert cell(run(name, **parameters)[0][label], row, column) == value


def test_the_look_up_page_follows_its_parameters(run):
    shown, _ = run("lookup", mixes="2 RED", max_target=2, max_redraws=0)
    assert shown["lookup-2-red"]["rows"] == [["1", "0 · 89%"], ["2", "0 · 89%"]]


@pytest.mark.parametrize(
    "name", [n for n in NOTEBOOKS if "max_dice = " in json.dumps(NOTEBOOKS[n])]
)
@pytest.mark.parametrize("max_dice", [1, 2, 12])
def test_any_largest_pool_runs_and_a_bad_one_is_named(run, name, max_dice):
    assert run(name, max_dice=max_dice)[0]
    with pytest.raises(DiceError, match="max_dice"):
        run(name, max_dice=-max_dice)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("counting-rolls", "faces", "0,x"),
        ("counting-rolls", "faces", "0*,1"),
        ("counting-rolls", "max_sum", 2.5),
        ("spiral-hits", "damage_steps", "1,two"),
        ("spiral-hits", "max_tn", "7"),
        ("spiral-die", "dice_file", "none.csv"),
        ("spiral-metrics", "success", "hts"),
        ("abilities", "cancel", "spares"),
        ("redraws", "pool", "3 whte"),
        ("genesys", "pools", "3d6"),
        ("your-dice", "pool", "3 ember"),
        ("lookup", "mixes", "1 blue"),
    ],
)
def test_a_bad_parameter_is_named(run, name, parameter, value):
    with pytest.raises(DiceError, match=parameter):
        run(name, **{parameter: value})


@pytest.mark.parametrize("name", PART_II)
def test_another_die_is_not_compared_with_the_article(run, tmp_path, name):
    (mine := tmp_path / "mine.csv").write_text("hits,spares,spirals\n1,0,1\n0,1,0\n2,0,0\n")
    for file in (EMBER, str(mine)):
        shown, prose = run(name, dice_file=file)
        assert "Verdict" not in prose
        assert not any("compared" in note for made in shown.values() for note in made["notes"])


def test_verdicts_cover_the_overlap_only(run):
    assert "18 reproduced" in run("counting-rolls", max_dice=3, max_sum=5)[0]["counts"]["notes"][0]
    assert not run("counting-rolls", blanks_to_fail=3)[0]["counts"]["notes"]
    shown, _ = run("spares-and-spirals", dice_file=str(ROOT / "notebooks" / "spiral.csv"))
    assert shown["spares"]["rows"][3][7] == "0.06%†"


def test_the_built_in_example_is_the_example_file():
    assert study.EMBER.faces == read_dice(EMBER)[0].faces


@pytest.mark.site
@pytest.mark.parametrize(
    ("name", "said"), [("max_sum", ""), ("max_sun", "unknown parameter 'max_sun'")]
)
def test_plain_papermill(tmp_path, name, said):
    command = [
        sys.executable,
        "-m",
        "papermill",
        sources.notebooks()["exploding-dice"],
        "out.ipynb",
        "-p",
        name,
        "12",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode == 0) == (not said) and said in done.stderr
    assert said or "a sum of 12" in (tmp_path / "out.ipynb").read_text()
