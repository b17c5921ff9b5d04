"""Best play against known values, a search with no pruning, and a simulation.

The search and the simulation share no code with the package.
"""

import random
from collections import Counter
from fractions import Fraction as F
from functools import cache
from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicemath import DiceError, at_least, oathsworn_chance, roll
from dicemath._answers.oathsworn import Question

FACES = {
    "white": ["0", "0", "1", "1", "2", "2*"],
    "yellow": ["0", "0", "1", "2", "3", "3*"],
    "red": ["0", "0", "2", "3", "3", "4*"],
    "black": ["0", "0", "3", "3", "4", "5*"],
}


def pool_of(colours):
    return " + ".join(f"{n} {colour}" for colour, n in Counter(colours).items())


@pytest.mark.parametrize(
    ("pool", "target", "options", "chance"),
    [
        ("1 white + 1 yellow + 1 red + 1 black", 6, {}, F(139, 243)),
        ("4 white", 6, {"redraws": 1}, F(365, 729)),
        ("4 white", 6, {"redraws": 1, "policy": "blanks"}, F(358, 729)),
        ("3 white + 1 red", 8, {"redraws": 2}, F(369467, 629856)),
        ("4 white", 6, {"cards": True}, F(9253, 30940)),
        (
            "4 white",
            6,
            {"cards": True, "discards": {"white": "0 " * 5 + "1 " * 6 + "2 2 2 2* 2*"}},
            F(1369, 4368),
        ),
        ("2 white", 3, {"bonus": 3}, F(8, 9)),
        ("2 white + 3", 3, {"rolled": ["white=0,0"]}, 0),
        ("best white", 6, {}, F(278, 729)),
        ("1 white", 5, {"empower": 1}, F(1, 6)),
        ("1 white", 3, {"rolled": {"white": "2*"}}, F(2, 3)),
    ],
)
def test_known_chances(pool, target, options, chance):
    assert oathsworn_chance(pool, target, **options) == chance


def search(colours, target, tokens, blanks_only, discards):
    """Try every reroll of every face. `discards` is None for dice."""

    def less(items, item):
        items = list(items)
        items.remove(item)
        return tuple(items)

    @cache
    def value(table, due, need, tokens, deck, out):
        if due:
            (colour, first), later = due[0], due[1:]
            if discards is None:
                if need <= 0 and not first:
                    return value(table, later, need, tokens, deck, out)
                cards = [(colour, face) for face in FACES[colour]]
            elif not (cards := [card for card in deck if card[0] == colour]):
                cards = [card for card in out if card[0] == colour]
                if not cards:
                    return value(table, later, need, tokens, deck, out)
                deck, out = tuple(sorted([*deck, *cards])), tuple(c for c in out if c[0] != colour)
            total = 0
            for card, copies in Counter(cards).items():
                left, points = deck and less(deck, card), int(card[1][0])
                if "*" in card[1]:
                    after = table, (*later, (colour, False)), max(need - points, 0)
                else:
                    after = tuple(sorted([*table, (colour, points, first)])), later, need
                total += F(copies, len(cards)) * value(*after, tokens, left, out)
            return total
        missed = sum(first and not points for _, points, first in table) > 1
        if not missed and sum(points for _, points, _ in table) >= need:
            return F(1)
        best = F(0)
        for colour, points, first in set(table) if tokens else ():
            if not (blanks_only and points):
                gone = out if discards is None else tuple(sorted([*out, (colour, str(points))]))
                rest = less(table, (colour, points, first))
                best = max(best, value(rest, ((colour, first),), need, tokens - 1, deck, gone))
        return best

    out = Counter((c, face) for c in set(colours) for face in (discards or {}).get(c, []))
    deck = Counter((c, face) for c in set(colours) for face in FACES[c] * 3) - out
    piles = ((), ()) if discards is None else (tuple(sorted(p.elements())) for p in (deck, out))
    return value((), tuple((colour, True) for colour in colours), target, tokens, *piles)


colours = st.sampled_from(list(FACES))


@settings(max_examples=40)
@given(
    st.lists(colours, min_size=1, max_size=4), st.integers(1, 13), st.integers(0, 3), st.booleans()
)
def test_dice_match_a_search_with_no_pruning(pool, target, tokens, blanks_only):
    policy = "blanks" if blanks_only else "best"
    ours = oathsworn_chance(pool_of(pool), target, redraws=tokens, policy=policy)
    assert ours == search(pool, target, tokens, blanks_only, None)


@pytest.mark.parametrize(
    "pool", [["white"] * 3 + ["black"] * 2, ["white", "yellow", "yellow", "red", "red"]]
)
@pytest.mark.parametrize("tokens", [2, 3])
def test_pruning_holds_where_chains_are_long(pool, tokens):
    assert oathsworn_chance(pool_of(pool), 12, redraws=tokens) == search(
        pool, 12, tokens, False, None
    )


@settings(max_examples=40)
@given(
    st.lists(colours, min_size=1, max_size=3),
    st.integers(1, 10),
    st.integers(0, 2),
    st.booleans(),
    st.randoms(use_true_random=True),
)
def test_cards_match_a_search_with_no_pruning(pool, target, tokens, blanks_only, rng):
    discards = {
        c: rng.sample(FACES[c] * 3, rng.choice([0, 12, 14, 16, 17, 18])) for c in sorted(set(pool))
    }
    ours = oathsworn_chance(
        pool_of(pool),
        target,
        redraws=tokens,
        policy="blanks" if blanks_only else "best",
        cards=True,
        discards={colour: ",".join(faces) for colour, faces in discards.items()},
    )
    assert ours == search(pool, target, tokens, blanks_only, discards)


@settings(max_examples=30)
@given(st.lists(colours, min_size=1, max_size=10), st.integers(0, 40))
def test_no_redraws_matches_the_generating_function(pool, target):
    assert oathsworn_chance(pool_of(pool), target) == roll(pool_of(pool)).chance(at_least(target))


@pytest.mark.parametrize("cards", [False, True])
def test_following_the_advice_wins_as_often_as_promised(cards):
    pool, target, games, rng = ["white"] * 3 + ["red"], 8, 6000, random.Random(7)
    used = {"white": [*FACES["white"] * 2, "0", "1"], "red": []} if cards else {}

    @cache
    def advice(tokens, rolled, discards):
        question = Question(
            pool_of(pool), redraws=tokens, cards=cards, rolled=rolled, discards=discards
        )
        return question.target(target)["reroll"]

    def game():
        out = {colour: list(used.get(colour, [])) for colour in ("white", "red")}
        decks = {c: list((Counter(FACES[c] * 3) - Counter(out[c])).elements()) for c in out}
        table = []

        def deal(due):
            for colour, first in due:
                if cards and not decks[colour]:
                    decks[colour], out[colour] = out[colour], []
                face = rng.choice(decks[colour] if cards else FACES[colour])
                if cards:
                    decks[colour].remove(face)
                table.append((not first, face, colour))
                due += [(colour, False)] * ("*" in face)

        deal([(colour, True) for colour in pool])
        for tokens in (2, 1):
            order = sorted(table, key=lambda die: (die[0], "*" not in die[1], die[1]))
            rolled = tuple(f"{c}={','.join(f for _, f, d in order if d == c)}" for c in out)
            discards = tuple(f"{c}={','.join(sorted(out[c]))}" for c in out if cards)
            if move := advice(tokens, rolled, discards):
                table.remove((move["bonus"], str(move["face"]), move["colour"]))
                out[move["colour"]].append(str(move["face"]))
                deal([(move["colour"], not move["bonus"])])
        blanks = sum(face == "0" and not bonus for bonus, face, _ in table)
        return blanks < 2 and sum(int(face[0]) for _, face, _ in table) >= target

    discards = {colour: ",".join(faces) for colour, faces in used.items()}
    chance = oathsworn_chance(pool_of(pool), target, redraws=2, cards=cards, discards=discards)
    wins = sum(game() for _ in range(games))
    assert abs(wins / games - chance) < 4 * sqrt(chance * (1 - chance) / games)


def test_empower_is_the_best_of_every_use():
    uses = ["2 white + 1 black", "1 white + 1 yellow + 1 red", "3 yellow"]
    for target in (4, 7, 12):
        best = max(roll(pool).chance(at_least(target)) for pool in uses)
        assert oathsworn_chance("3 white", target, empower=1) == best


def test_each_loss_is_played_for_itself():
    for row in Question("2 white + 1 red", redraws=1).defence(3)["losses"]:
        assert row["probability"] == oathsworn_chance(
            "2 white + 1 red", 3 * row["hit_points"], redraws=1
        )
    first = Question("3 white").defence(2)["losses"][0]
    assert first["exactly"] == sum(roll("3 white").distribution()[total] for total in (2, 3))


def test_a_whole_deck_can_be_drawn_but_no_more():
    assert oathsworn_chance("18 white", 1, cards=True, redraws=1) == 0
    with pytest.raises(DiceError, match="18 cards"):
        oathsworn_chance("19 white", 1, cards=True)


@pytest.mark.parametrize("pool", ["10 yellow", "2 yellow + 2 red", "3 yellow + 1 black"])
@pytest.mark.parametrize("discards", ["", "0,0,1,2,3*,3"])
def test_the_promised_card_pools_fit_the_budget(pool, discards):
    options = {"cards": True, "discards": {"yellow": discards}}
    assert oathsworn_chance(pool, 15, redraws=3, **options) > oathsworn_chance(pool, 15, **options)


def test_past_the_budget_blanks_only_still_answers():
    pool = "2 white + 3 yellow + 3 red + 2 black"
    with pytest.raises(DiceError, match=r"budget.*--policy blanks"):
        oathsworn_chance(pool, 30, redraws=5)
    assert oathsworn_chance(pool, 30, redraws=5, policy="blanks") > oathsworn_chance(pool, 30)


@pytest.mark.parametrize(
    ("pool", "options", "message"),
    [
        ("best red", {}, "white dice only"),
        ("3d6", {}, "no Oathsworn dice"),
        ("3 white", {"discards": ["white=0"]}, "--cards"),
        ("3 white", {"cards": True, "discards": ["white=2*,2*,2*,2*"]}, "has 3 cards"),
        ("3 white", {"rolled": ["white=0,1"]}, "has 3 white"),
        ("2 white", {"rolled": ["white=0,1,1"]}, "too many"),
        ("1 white", {"rolled": ["white=5"]}, "has no 5"),
        ("1 white", {"rolled": ["whte=1"]}, "did you mean 'white'"),
        ("1 white", {"redraws": -1}, "redraws must be at least 0"),
    ],
)
def test_refusals(pool, options, message):
    with pytest.raises(DiceError, match=message):
        oathsworn_chance(pool, 5, **options)
