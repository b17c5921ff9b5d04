from collections import Counter

import pytest
from conftest import ROOT

from dicemath import Die, Face
from dicemath._exhibits.display import exhibit
from dicemath._exhibits.tables import grid
from dicemath._games import box, spiral
from dicemath._games.oathsworn import rules
from dicemath._published import inference, report
from dicemath._published.records import records
from dicemath._text.errors import BuildError


def test_everything_verifies(cli):
    checks = cli("verify", "--format", "json").json()["checks"]
    assert Counter(check["verdict"] for check in checks) == {
        "reproduced": 450,
        "fitted": 22,
        "approximate": 9,
        "erratum": 2,
        "not-reproduced": 2,
        "not-checked": 6,
    }
    assert all(bool(check["reason"]) == (check["verdict"] != "reproduced") for check in checks)
    readme = (ROOT / "README.md").read_text()
    assert f"Of {len(checks)} values and claims that the two documents print, 450 are" in readme
    assert "27.12%" in cli("verify").out


@pytest.mark.parametrize("side", range(6))
def test_a_changed_white_face_fails(cli, monkeypatch, side):
    white = list(rules.SIDES[0])
    white[side] = white[side][0] + 1, white[side][1]
    monkeypatch.setattr(rules, "SIDES", [white, *rules.SIDES[1:]])
    run = cli("verify")
    assert run.status == 1 and "paper/faces" in run.err


def test_a_changed_spiral_face_fails(cli, monkeypatch):
    *faces, last = spiral.SPIRAL.faces
    monkeypatch.setitem(
        box.BUILT_IN, "spiral", Die("spiral", [*faces, Face({**last.symbols, "hits": 1})])
    )
    run = cli("verify")
    assert run.status == 1 and "article/hits/4/tn-3" in run.err


def test_another_pairing_fails_on_one_table_only(monkeypatch):
    monkeypatch.setitem(box.BUILT_IN, "spiral", inference.candidates()[1].die)
    cells = [
        problem for problem in report.verify()["problems"] if problem.split()[0].count("/") == 3
    ]
    assert cells and all("six-outcomes" in problem for problem in cells)


def test_a_recorded_mismatch_that_has_gone_fails(monkeypatch):
    key = "article/spares/4/7+"
    monkeypatch.setitem(records(), key, records()[key]._replace(printed="0.06%"))
    assert "now agree" in report.verify()["problems"][0]


def test_a_table_is_compared_by_its_own_cells():
    with pytest.raises(BuildError, match="paper/counts/1/n1"):
        exhibit(grid(lambda k, n: 7, "k", [1], "n = {}", [1]), "counts", "Wrong.", compare=True)
