"""The fastest route, against trying every route with dense linear algebra."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from icepool import d

from rules.odds import plan_steps
from rules.odds.chances import solve
from rules.odds.routes import EVERY_CHOICE, SHORTLIST, fastest_route, follow_plan
from tests.rules.odds.judge import TWO_D10, basic_roleplaying, chance, chances, exactly, improved
from tests.rules.odds.tables import Table


def named(table, route):
    names = {each.id: each.name for each in (*table.game.characters.values(), *table.game.sources.values())}
    return [("+".join(names[id] for id in leg.stage[:2] if id), leg.first, leg.until) for leg in route.legs]


def weeks_at(level, teacher, book, ties, last):
    """By hand: each point takes 1/p weeks, and a slow tie adds one unless it reaches the goal."""
    margins = [TWO_D10 + teacher[1] - 16 - level] if teacher and teacher[0] > level else []
    if book:
        margins.append(TWO_D10 + level - book[2] - (5 if level + 1 < book[0] else 5 * max(0, level + 1 - book[1])))
    missed, rests = 1, 0
    for margin in margins:
        rests += missed * chance(margin == 0) * (ties == "slow")
        missed *= chance(margin < (ties == "fail"))
    return (level + 1 + (level + 1 - last) * rests) / (1 - missed) if missed < 1 else float("inf")


@pytest.mark.parametrize("seed", range(16))
def test_no_pools_route_beats_the_suggested_one(seed):
    random, ties = Random(seed), ("succeed", "fail", "slow", "ask")[seed % 4]
    teachers = {f"T{n}": (random.randint(2, 5), random.randint(1, 9)) for n in range(2)}
    books = {
        f"B{n}": (low := random.randint(1, 4), low + random.randint(0, 2), random.randint(8, 18)) for n in range(2)
    }
    table = Table("pools", ties=ties).ann(1)
    for name, numbers in teachers.items():
        table.teacher(name, *numbers)
    for name, numbers in books.items():
        table.book(name, *numbers)
    choices = list(product([None, *teachers.values()], [None, *books.values()]))
    costs = [[weeks_at(level, *choice, ties, level == 4) for choice in choices] for level in range(1, 5)]
    best, route = min(map(sum, product(*costs))), fastest_route(*table.subject, 5)
    assert (route.journey.weeks if route.journey else float("inf")) == pytest.approx(best, rel=1e-9)
    # The legs that it names are the ones that take so long.
    for means, first, until in named(table, route):
        choice = [next((each[name] for name in means.split("+") if name in each), None) for each in (teachers, books)]
        for level in range(first, until):
            assert weeks_at(level, *choice, ties, level == 4) == pytest.approx(min(costs[level - 1]))


def dense(rows, costs):
    size = len(rows)
    matrix = [[(i == j) - Fraction(rows[i].get(j, 0)) for j in range(size)] + [Fraction(costs[i])] for i in range(size)]
    for i in range(size):
        matrix[i] = [each / matrix[i][i] for each in matrix[i]]
        for j in set(range(size)) - {i}:
            matrix[j] = [each - matrix[j][i] * pivot for each, pivot in zip(matrix[j], matrix[i], strict=True)]
    return [float(row[-1]) for row in matrix]


@pytest.mark.parametrize(("teach", "wits"), [(20, 0), (45, 10), (60, 18), (90, 4)])
def test_no_route_beats_the_suggested_one_when_scores_can_fall(teach, wits):
    table = Table("marks", preset="d100_int", hours_per_week=2).ann(2, attributes={"INT": wits})
    route = fastest_route(*table.teacher("Ted", 50, teach).book("Tome").subject, 6)
    grade = d(100).map(lambda face: basic_roleplaying(teach, face, base=10)).sign()
    moves = [
        [
            chances(grade.map({1: d(6) + score, 0: score, -1: (score - d(3)).clip(0)})),
            chances(improved(score, gain=6, bonus=wits // 2, always=100, plus=-2)),
        ]
        for score in range(6)
    ]
    weeks = [max(1, -(-score // 2)) for score in range(6)]
    assert route.journey.weeks == pytest.approx(min(dense(rows, weeks)[2] for rows in product(*moves)), rel=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_sparse_solver_agrees_with_a_dense_one(seed):
    random = Random(seed)
    rows = [{random.randrange(9): random.randint(1, 3) / 16 for _ in range(5)} for _ in range(9)]
    costs = [random.randint(0, 9) for _ in rows]
    assert solve([row | {-1: 1 - sum(row.values())} for row in rows], costs) == exactly(dense(rows, costs))


def test_the_route_says_when_to_switch_and_its_chart_is_that_plans_forecast():
    table = Table("pools").ann(1).book("Primer", 1, 2, 9).book("Treatise", 3, 9, 12)
    route = fastest_route(*table.subject, 4)
    assert named(table, route) == [("Primer", 1, 2), ("Treatise", 2, 4)]
    journey = route.journey
    table.plan(source="Primer", until=2, then_source="Treatise")
    foreseen = [sum(p for level, p in table.forecast(n).items() if level >= 4) for n in range(len(journey.by_week))]
    assert journey.by_week == exactly(foreseen)
    assert foreseen[journey.low - 1] < 0.1 <= foreseen[journey.low]
    assert foreseen[journey.high - 1] < 0.9 <= foreseen[journey.high]
    assert follow_plan(*table.subject, 4).journey.weeks == pytest.approx(journey.weeks)


@pytest.mark.parametrize(("ruleset", "full", "free"), [("pools", 9, 9), ("kore", 9, 9), ("kore", 9, 8)])
@pytest.mark.parametrize("others", [0, 120])
def test_of_teachers_who_are_as_fast_one_with_a_place_is_chosen(ruleset, full, free, others):
    table = Table(ruleset).ann(2).teacher("Abe", full, 5, students=1).teacher("Zoe", free, 5)
    for number in range(others):
        table.teacher(f"Full {number}", full, 5, students=0)
    table.do("add_character", name="Bo", skills={"Lore": 2})
    table.do("plan", character="Bo", skill="Lore", teacher="Abe")
    (leg,) = fastest_route(*table.subject, 3).legs
    assert leg.stage.in_words(table.game) == "lessons with Zoe"


def test_of_equal_teachers_the_one_who_lasts_is_chosen():
    table = Table("kore").ann().teacher("Abe", 6).teacher("Zed", 10)
    route = fastest_route(*table.subject, 5)
    assert named(table, route) == [("Zed", 0, 5)]
    assert route.journey[:4] == (1, exactly(20), 20, 20)


@pytest.mark.parametrize(
    ("table", "highest"),
    [
        (Table("pools").ann(2), 2),
        (Table("pools").ann(6, attributes={"Wit": -2}).book("Tome", 2, 5, 17), 6),
        (Table("pools").ann(2).teacher("Ted", 4, 9), 4),
        (Table("kore").ann(1).teacher("Ted", 7), 3),
        (Table("marks", preset="d20").ann(5).teacher("Ted", 18), 6),
    ],
)
def test_never_is_never_and_says_how_far_one_can_come(table, highest):
    route = fastest_route(*table.subject, 9)
    assert (route.goal, route.journey, route.highest) == (9, None, highest)


def test_a_goal_just_past_the_teacher_may_be_missed():
    journey = fastest_route(*Table("marks").ann(49).teacher("Ted", 50).subject, 56).journey
    assert (journey.chance, journey.weeks) == (exactly(0.4), pytest.approx(16 / 0.51))


@pytest.mark.parametrize("goal", [70, 300])
def test_a_teacher_who_does_more_harm_than_good_takes_for_ever(goal):
    options = {"gain_die": 1, "taught_ceiling": 999, "hours_per_week": 999, "fumble_from": 2, "fumble_under": 99}
    journey = fastest_route(
        *Table("marks", preset="d100_int", **options).ann(60).teacher("Ted", 999, 1).subject, goal
    ).journey
    assert (journey.chance, journey.endless) == (1, True)


def test_hundreds_of_teachers_and_books_get_a_labelled_shortlist_that_finds_the_best():
    table, random = Table("pools").ann(1), Random(1)
    teachers = [(random.randint(2, 9), random.randint(1, 8)) for _ in range(300)]
    books = [(low := random.randint(1, 30), low + random.randint(0, 3), random.randint(12, 25)) for _ in range(300)]
    for index, (teacher, book) in enumerate(zip(teachers, books, strict=True)):
        table.teacher(f"T{index}", *teacher).book(f"B{index}", *book)
    route, best = fastest_route(*table.subject, 8), 0
    for level in range(1, 8):
        teacher = min(set(teachers), key=lambda each: weeks_at(level, each, None, "succeed", False))
        best += min(weeks_at(level, teacher, book, "succeed", False) for book in set(books) if book[0] < 12)
    assert route.shortlisted
    assert route.journey.weeks == pytest.approx(best)


def test_a_goal_too_far_to_follow_gets_the_answer_for_a_nearer_one():
    table, before = Table("pools").ann(0).book("Tome", 0, 9999, -99), plan_steps._step.cache_info().misses
    route = fastest_route(*table.subject, 9999)
    assert 100 < route.goal < 9999
    assert route.journey.weeks == pytest.approx(sum(range(route.goal + 1)))
    assert (route.journey.low, len(route.journey.by_week)) == (None, 521)
    assert plan_steps._step.cache_info().misses - before <= EVERY_CHOICE + SHORTLIST
