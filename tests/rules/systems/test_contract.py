"""What every registered ruleset must live up to."""

import ast
import re
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from random import Random

import pytest

from rules.basics.dice import Roll, Throw
from rules.basics.distribution import branches
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Refusal
from rules.catalogue import catalogue, read_action
from rules.engine.ruleset import ruleset_of
from rules.history import undo
from rules.history.undo import take_back
from rules.services import play
from rules.state.game import Game
from rules.state.invariants import refuse_unsound
from rules.state.references import references
from rules.state.visibility import Viewer, players_would_notice, seen_by
from rules.systems import RULESETS
from tests.rules.brute_force import chances_by_branch, every_fall
from tests.rules.tabletop import Tabletop, words
from tests.rules.whims import ramble

ROOT = Path(__file__).parents[3]
# These keep the faces themselves, for whatever is done about them later.
OPEN = ("pending", "second_chances")
every_ruleset = pytest.mark.parametrize("name", RULESETS)


@every_ruleset
def test_it_describes_itself_and_each_option_and_has_a_page(name):
    ruleset = RULESETS[name]
    assert ruleset.successes < set(ruleset.outcomes)
    assert (ROOT / "templates" / ruleset.template).exists()
    manual = (ROOT / f"docs/rulesets/{name}.md").read_text(encoding="utf-8")
    assert [option for option in ruleset.Options.about() if f"`{option}`" not in manual] == []


@every_ruleset
def test_whatever_is_played_leaves_a_sound_game_and_an_honest_account(name):
    kinds = set()
    for seed in range(12):
        # A hidden teacher's name is told to their student.
        teachers = set()
        for table in ramble(name, seed, 60):
            game, played = table.game, table.story[-1]
            teachers.update(id for plan in game.every_plan() for id in plan.means)
            kinds.add(played.kind)
            refuse_unsound(game)
            shown = {
                (each.record_type, each.id): each
                for each in seen_by(game, Viewer(characters=frozenset(list(game.characters)[:1]))).records()
            }
            assert all(needed in shown for each in shown.values() for needed in references(each))
            assert played.title
            assert any(entry.headline for entry in played.entries)
            assert read_action(ruleset_of(game), played.request).kind == played.kind
            assert levels_announced(played) == levels_changed(played, game)
            if played.kind in ("check", "group_check") and played.secret:
                savepoint = game.savepoint()
                take_back(game, [played])
                assert not players_would_notice(game, game.changes(savepoint))
                game.rewind(savepoint)
            if played.kind not in ("edit_character", "add_character"):
                hidden = [each.name for each in game.characters.values() if not each.known and each.id not in teachers]
                assert not set(hidden).intersection(re.findall(r"\w+", words(played, secrets=False)))
    assert kinds >= {"check", "answer", "reveal", "pass_time", "end_scenario", "award"}
    assert kinds <= catalogue(game.rules).keys()


def levels_announced(played):
    moved = {}
    for entry in played.entries:
        if entry.level_after is not None:
            id = f"{entry.character}:{entry.skill}"
            moved[id] = moved.get(id, 0) + entry.level_after - entry.level_before
    return {id: by for id, by in moved.items() if by or played.kind == "add_character"}


def levels_changed(played, game):
    """A new character's levels are not announced, and a skill off the sheet stands at its base."""
    joined = {id for kind, id, before, _ in played.changes if kind == "characters" and before is None}
    moved = {}
    for kind, id, before, after in played.changes:
        character, _, skill = id.partition(":")
        if kind == "pools" and character not in joined:
            base = {"level": game.rules.base_level(game.characters[character], game.skills[skill])}
            moved[id] = (after or base).get("level", 0) - (before or base).get("level", 0)
    return {id: by for id, by in moved.items() if by}


@dataclass
class LookAlikes(RecordingDice):
    """Throws what the tape says, but with other faces that have the same branch_key."""

    recorded: list
    random: Random

    def __post_init__(self):
        super().__init__(self.random)

    def throw(self, label, roll: Roll):
        assert is_dataclass(roll)
        was_label, was = self.recorded.pop(0)
        assert label == was_label
        by_branch = {roll.branch_key(throw.faces): chance for throw, chance in branches(roll)}
        assert by_branch == pytest.approx(chances_by_branch(roll))
        every = [faces for faces, _ in every_fall(roll)]
        faces = self.random.choice([each for each in every if roll.branch_key(each) == roll.branch_key(was.faces)])
        assert hash(roll) is not None
        return Throw(tuple((roll.next_die(faces[:at]), face) for at, face in enumerate(faces)), roll.outcome(faces))


@every_ruleset
def test_a_rule_acts_only_on_a_rolls_branch_key(name):
    def sheets(game):
        return {(each.record_type, each.id): each for each in game.records() if each.record_type not in OPEN}

    tried = 0
    for seed in range(8):
        for table in ramble(name, seed, 50):
            played = table.story[-1]
            if played.tape:
                game = Game(table.game.rules, table.game.records())
                undo.take_back(game, [played])
                dice = LookAlikes(list(played.tape), Random(seed))
                play(game, read_action(ruleset_of(game), played.request), dice, id=played.id)
                assert (sheets(game), dice.recorded) == (sheets(table.game), [])
                tried += 1
    assert tried > 40


@every_ruleset
def test_a_face_that_no_die_has_and_an_unknown_outcome_are_refused(name):
    table = Tabletop(name)
    table.add("Ann")
    check = {"character": "Ann", "skill": "Law"} | (
        {"target": 9} if "target" in RULESETS[name].Check.model_fields else {}
    )
    table.refuses("has no 101", "check", dice=[101], **check)
    table.refuses("The outcome is one of", "check", outcome="triumph", **check)
    with pytest.raises(Refusal, match="no such field"):
        Tabletop(name, nonsense=1)


def test_only_a_rulesets_own_module_and_its_demo_name_it():
    def names_one(node):
        if isinstance(node, ast.ImportFrom):
            return (node.module or "").startswith(tuple(f"rules.systems.{name}" for name in RULESETS))
        operands = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        about_a_ruleset = any(ast.unparse(each).endswith(("ruleset", ".name")) for each in operands)
        return about_a_ruleset and any(getattr(leaf, "value", None) in list(RULESETS) for leaf in ast.walk(node))

    sources = [path for package in ("rules", "campaign") for path in (ROOT / package).rglob("*.py")]
    sources = [path for path in sources if not {"systems", "demos"} & set(path.relative_to(ROOT).parts)]
    found = [path.name for path in sources if any(map(names_one, ast.walk(ast.parse(path.read_bytes()))))]
    assert found == []


def test_no_rulesets_own_word_is_in_the_core():
    word = re.compile(r"""["'.](clutch|flat|flash|marks|spend|advancement|trial|keep_die)\b(?![.(])""")
    core = [path for path in (ROOT / "rules").rglob("*.py") if "systems" not in path.parts]
    core += [path for path in (ROOT / "templates").rglob("*.html") if "systems" not in path.parts]
    assert [(path.name, found[0]) for path in core if (found := word.search(path.read_text(encoding="utf-8")))] == []
