"""Chimera: risks taken with Clutch Situations bank a bonus towards the Advancement Roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, SerializationInfo, field_serializer, model_validator

from rules.basics import limits
from rules.basics.dice import Between, Die, Roll, Throw, read_face
from rules.basics.fields import TYPED_NUMBER, Count, Face, Name, Positive, Whole
from rules.basics.refusals import Refusal, Stale
from rules.basics.wording import count, listing, number, signed, term
from rules.checks.resolve import BY_THE_GM, regraded, remark, settle
from rules.engine.actions import Action, Check, ClosingDice, Decide
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.names import CharacterName, renamed
from rules.engine.ruleset import Choice, Result, Rule, Ruleset, Sample, Side, Veil
from rules.state.options import About, Options
from rules.state.pending import Facts, Numbers, Outcome, ShownDice, Text
from rules.state.records import OWED, Character, Pending, Skill, Tally
from rules.state.sheet_rules import Words

UNTRAINED = -4
RISKY = 12
TOP_LEVEL = limits.DICE_IN_A_ROLL - 1
USUAL_TARGETS = {
    4: "very easy",
    8: "easy",
    12: "difficult",
    16: "hard",
    20: "very hard",
    24: "unlikely",
    28: "extraordinary",
}


class ChimeraOptions(Options):
    risk_bonus: Annotated[
        bool,
        About(
            "Risk bonus",
            "A risky Action Roll made with a Clutch banks a bonus for the Advancement Roll.",
        ),
    ] = True
    halve_temporary: Annotated[
        bool,
        About(
            "Halve the bonus for temporary rewards", "Rounded down, to no less than 1."
        ),
    ] = True
    bonus_cap: Annotated[
        Positive | None,
        About(
            "Most bonus from one roll",
            "Counted after any halving.",
            house=True,
            unset="no limit",
        ),
    ] = None
    critical_margin: Annotated[
        Positive,
        About(
            "Critical failure margin",
            "A miss by this much is a critical failure.",
            house=True,
        ),
    ] = 10
    price_ability: Annotated[
        Count, About("Price of +1 to an ability", "In Improvement Points.", house=True)
    ] = 1
    price_new_ability: Annotated[
        Count, About("Price of a new ability", "It starts at +1.", house=True)
    ] = 2
    price_attribute: Annotated[
        Count, About("Price of +1 to a named number", "Such as WL.", house=True)
    ] = 1
    price_level: Annotated[
        Count,
        About("Price of a level", "It resets Clutch to the new level.", house=True),
    ] = 1


class ChimeraCheck(Check):
    target: Whole | None = None
    clutch: Annotated[int, Field(ge=0, le=TOP_LEVEL), TYPED_NUMBER] = 0
    keep: Face | None = None
    reward: Literal["temporary", "lasting"] = "lasting"
    action_roll: bool = True
    sides: Annotated[int, Field(ge=2, le=limits.LARGEST_DIE), TYPED_NUMBER] = 20
    after_the_dice = ("dice", "keep", "outcome")


class AdvancementDice(ClosingDice):
    clutch: Annotated[int, Field(ge=0, le=TOP_LEVEL), TYPED_NUMBER] = 0


class OwedAdvancement(Facts):
    bonus: Count
    open_keys = frozenset({"bonus"})


class DiceToChooseFrom(Facts):
    dice: ShownDice
    outcomes: list[Outcome]
    working: list[Text]
    facts: Numbers
    veil: Veil
    open_keys = frozenset({"dice"})

    @model_validator(mode="after")
    def each_die_has_a_meaning(self) -> Self:
        if not 0 < len(self.dice) == len(self.outcomes) == len(self.working):
            raise ValueError
        return self


class Spend(Action):
    kind: Literal["spend"] = "spend"
    for_players = True
    gains_come_from = "points spent"
    character: CharacterName
    on: Literal["skill", "attribute", "level"]
    name: Name | None = None
    price: Count | None = Field(
        default=None,
        exclude=True,
        description="Refuses it with a 409 at any other price.",
    )

    @field_serializer("name")
    def _write_name(self, name: str | None, info: SerializationInfo) -> str | None:
        if name and self.on == "skill":
            return renamed(Skill.record_type, name, info)
        return name


@dataclass(frozen=True, slots=True)
class ActionRoll(Roll):
    narrated = True
    adjusted: int
    critical_margin: int

    @property
    def sides(self) -> tuple[int, ...]:
        return (20,)

    def outcome(self, faces: Sequence[int]) -> str:
        face = faces[0]
        if face == 20:
            return "critical_success"
        if face == 1 or self.adjusted - face >= self.critical_margin:
            return "critical_failure"
        return "success" if face >= self.adjusted else "failure"


@dataclass(frozen=True, slots=True)
class OtherRoll(Roll):
    """Damage and the like: no ability, no criticals, and an outcome only if there is something to reach."""

    narrated = True
    die: int
    needed: int | None

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.die,)

    def outcome(self, faces: Sequence[int]) -> str:
        if self.needed is None:
            return ""
        return "success" if faces[0] >= self.needed else "failure"


class Meaning(NamedTuple):
    """What keeping one die would come to. With a hidden target, a player is shown the face alone."""

    die: Die
    outcome: str = ""
    bonus: int = 0


def advancement_target(character: Character, bonus: int) -> int:
    return character["adcost"] + character["level"] - bonus


def levelled_up(character: Character, levels: int = 1) -> Character:
    """A new level resets Clutch to that level."""
    level = character["level"] + levels
    return character.but(level=level, clutch=level)


def spend(context: ActionContext, action: Spend) -> None:
    game = context.game
    rules = game.rules
    assert isinstance(rules, Chimera)
    character = context.own(action.character)
    if action.on != "level" and not action.name:
        raise Refusal("Name what the point goes on.", "name")
    savepoint, name, warning = game.savepoint(), action.name or "", ""
    if action.on == "skill":
        skill = context.usable_skill(name, field="name")
        pool = game.pool(character.id, skill.id)
        price, bought = (
            rules.price_of_ability(listed=pool.id in game.pools),
            f"+1 {skill.name}",
        )
        game.put(pool.but(level=pool.level + 1))
    elif action.on == "attribute":
        name = context.attribute(name)
        price, bought = rules.options.price_attribute, f"+1 {name}"
        character = replace(
            character,
            attributes=character.attributes
            | {name: character.attributes.get(name, 0) + 1},
        )
        limits.keep_within(
            len(character.attributes),
            limits.ATTRIBUTES_ON_A_SHEET,
            "named numbers on a sheet",
            "name",
        )
    else:
        level = character["level"] + 1
        limits.keep_within(level, TOP_LEVEL, "levels", "on")
        price, bought = rules.options.price_level, f"level {level}"
        warning = (
            f"; {count(character['clutch'], 'unused Clutch Situation')} lost"
            if character["clutch"]
            else ""
        )
        character = levelled_up(character)
    if action.price not in (None, price):
        raise Stale(
            f"{bought} costs {character.name} {price} IP, not {action.price}. Nothing was bought.",
            "name",
        )
    if price > character["points"]:
        raise Refusal(
            f"That costs {price} IP, and {character.name} has {character['points']}.",
            "on",
        )
    game.put(character.but(points=character["points"] - price))
    context.title = f"{character.name} buys {bought}"
    tell_differences(
        context,
        game.changes(savepoint),
        "spend",
        because=f"Bought {bought} for {price} IP{warning}",
    )


class Chimera(Ruleset[ChimeraOptions, ChimeraCheck]):
    name = "chimera"
    template = "systems/chimera.html"
    credit = "Chimera is The Welsh Piper’s. The mechanics are theirs, and the wording is ours."
    title = "Chimera"
    blurb = "d20 Action Rolls. Risks taken in the clutch bank a bonus towards the Advancement Roll."
    words = Words(
        skill="ability",
        skills="abilities",
        level="bonus",
        attribute="named number",
        check="roll",
    )
    Options = ChimeraOptions
    Check = ChimeraCheck
    ClosingDice = AdvancementDice
    declared = ("clutch",)
    own_actions = {Spend: spend}
    outcomes = ("critical_failure", "failure", "success", "critical_success")
    successes = frozenset({"success", "critical_success"})
    attributes = ("WL",)
    levels = range(-99, limits.NUMBER + 1)
    character_tallies = (
        Tally("level", "level", high=TOP_LEVEL, also_called=("lvl", "character level")),
        Tally("adcost", "AdCost", also_called=("ad cost", "advancement cost")),
        Tally("clutch", "Clutch", also_called=("clutch situations", "clutches")),
        Tally("bonus", "banked bonus", also_called=("advancement bonus",)),
        Tally("points", "IP", also_called=("improvement points",)),
    )
    question_facts = {OWED: OwedAdvancement, "keep_die": DiceToChooseFrom}
    has_scenarios = True
    usual_targets = USUAL_TARGETS
    not_in_lab = frozenset(
        {"price_ability", "price_new_ability", "price_attribute", "price_level"}
    )

    @property
    def sample(self) -> Sample:
        risk: dict[str, int | str] = {"target": 16, "clutch": 1, "reward": "temporary"}
        return Sample(
            range(9), 2, risk, tallies={"level": 2, "adcost": 10}, reward="points"
        )

    @property
    def largest_die(self) -> int:
        return limits.LARGEST_DIE

    def starting_tallies(self, given: dict[str, int]) -> dict[str, int]:
        level = given.get("level", 1)
        return {"level": level, "adcost": 10, "clutch": level} | given

    def price_of_ability(self, *, listed: bool) -> int:
        return self.options.price_ability if listed else self.options.price_new_ability

    def character_problem(self, character: Character) -> tuple[str, str] | None:
        if character["level"] < 1:
            return "level", "A character’s level is 1 or more."
        return None

    def awarded_to(self, character: Character, what: str, amount: int) -> Character:
        if what == "level" and amount > 0:
            return levelled_up(character, amount)
        return super().awarded_to(character, what, amount)

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        options = self.options
        prices = (
            f"+1 to an ability costs {options.price_ability} IP, a new ability at +1 costs "
            f"{options.price_new_ability}, +1 to a named number {options.price_attribute}, "
            f"and a level {options.price_level}."
        )
        return [
            Rule(
                "Action Rolls",
                "The ability and any modifier are taken from the TN, and a d20 at or above what is left succeeds. "
                f"An unlisted ability counts as {number(UNTRAINED)}. A natural 1 fails and a natural 20 succeeds.",
            ),
            Rule(
                "Criticals",
                "A natural 20 is a critical success. "
                f"A natural 1, or a miss by {options.critical_margin} or more, is a critical failure.",
                house=True,
            ),
            Rule(
                "Clutch Situations",
                "One for each level. Each one declared before a roll adds a die, and is spent whatever happens. "
                "The player chooses which die to keep, and may want the worse one. A new level renews them.",
            ),
            Rule(
                "Secret rolls",
                "No Clutch can be spent on a roll that the player does not know of.",
                house=True,
            ),
            Rule("Risk bonus", self._how_risk_pays()),
            Rule("The Advancement Roll", self.how_it_closes),
            Rule(
                "Naturals, and several Clutches",
                "A natural 1 or 20 means nothing on the Advancement Roll. "
                "More Clutches on one roll do not multiply its bonus.",
                house=True,
            ),
            Rule("Spending points", prices, house=True),
        ]

    def _how_risk_pays(self) -> str:
        options = self.options
        if not options.risk_bonus:
            return "It is off in this campaign: only the GM’s awards bank a bonus."
        text = (
            f"An Action Roll with a Clutch, at an adjusted TN of {RISKY} or more, banks that TN less {RISKY - 1} "
            "if the kept die is a plain success or a critical failure."
        )
        if options.halve_temporary:
            text += " For a temporary reward it is halved, to no less than 1."
        if options.bonus_cap is not None:
            text += f" One roll banks at most {options.bonus_cap}."
        return text

    @property
    def how_it_closes(self) -> str:
        return (
            "As a scenario ends, each character makes an Advancement Roll: a d20 at or above AdCost plus level, "
            "less the banked bonus, earns IP equal to the level. The bonus is used up, win or lose."
        )

    # Action Rolls

    def dice_for(self, check: ChimeraCheck) -> tuple[int, ...]:
        return (check.sides,) * (1 + check.clutch)

    def shown_to_roller(self, check: ChimeraCheck) -> str:
        return "" if check.target is None else f"at TN {number(check.target)}"

    def roll(
        self,
        context: ActionContext,
        check: ChimeraCheck,
        side: Side,
        rival: Side | None,
    ) -> list[Result]:
        assert side.character
        assert side.skill
        if check.clutch and side.veil == "secret":
            raise Refusal(
                "No Clutch can be spent on a secret roll: the player would know.",
                "clutch",
            )
        self._spend_clutch(context, side.character, check.clutch, "clutch")
        roll, against, facts = self._what_to_roll(context, check, side)
        if check.outcome and not check.dice:
            return [side.result(check.outcome, (), BY_THE_GM + against, **facts)]
        if roll is None:
            raise Refusal(
                f"Give the TN{' for the dice, or only' if check.outcome else ', or'} the outcome.",
                "target",
            )
        throws = context.dice.offer(side.label, roll, 1 + check.clutch)
        reading = {
            "outcomes": [check.outcome or throw.outcome for throw in throws],
            "working": [
                against + remark(roll, throw, check.outcome) for throw in throws
            ],
            "facts": facts,
            "veil": side.veil,
        }
        offered = {"dice": [list(throw.dice[0]) for throw in throws]}
        seen, hidden = (
            (offered | reading, {}) if side.veil == "open" else (offered, reading)
        )
        id = context.new_id("keep_die", side.character.id)
        choice = Pending(
            id,
            "keep_die",
            side.character.id,
            side.skill.id,
            context.game.week,
            seen,
            hidden,
        )
        if check.keep is not None or not check.clutch:
            return [
                self._kept(
                    context,
                    choice,
                    throws[0].face if check.keep is None else check.keep,
                    "keep",
                )
            ]
        context.game.put(choice)
        text = f"Spends {check.clutch} Clutch, and has a die to choose."
        context.note("roll", text, side.character, side.skill, dice=all_dice(throws))
        return []

    def _spend_clutch(
        self, context: ActionContext, character: Character, clutch: int, field: str
    ) -> None:
        if clutch > character["clutch"]:
            raise Refusal(
                f"{character.name} has {count(character['clutch'], 'Clutch Situation')} left.",
                field,
            )
        context.game.put(character.but(clutch=character["clutch"] - clutch))

    def _what_to_roll(
        self, context: ActionContext, check: ChimeraCheck, side: Side
    ) -> tuple[Roll | None, str, dict[str, int]]:
        """The roll, what it is against in words, and what the risk bonus will need to know."""
        facts = {
            "clutch": check.clutch,
            "temporary": check.reward == "temporary",
            "action_roll": check.action_roll,
        }
        if not check.action_roll:
            needed = None if check.target is None else check.target - side.modifier
            against = (
                "" if check.target is None else f", needing {number(check.target)}"
            )
            return (
                OtherRoll(check.sides, needed),
                term(side.modifier, "modifier") + against,
                facts,
            )
        if check.sides != 20:
            raise Refusal("An Action Roll is made with a d20.", "sides")
        if check.target is None:
            return None, "", facts
        assert side.character
        assert side.skill
        listed = side.skill.id in context.game.sheet(side.character.id)
        ability = side.level if listed else UNTRAINED
        adjusted = check.target - ability - side.modifier
        made_of = term(-ability, side.skill.name if listed else "untrained") + term(
            -side.modifier, "modifier"
        )
        against = f", needing {number(adjusted)}" + (
            f" (TN {number(check.target)}{made_of})" if made_of else ""
        )
        return (
            ActionRoll(adjusted, self.options.critical_margin),
            against,
            facts | {"adjusted": adjusted},
        )

    def _kept(
        self,
        context: ActionContext,
        choice: Pending,
        face: int,
        field: str,
        given: str | None = None,
    ) -> Result:
        reading = choice.facts | choice.hidden
        dice = tuple((sides, shown) for sides, shown in reading["dice"])
        faces = [shown for _, shown in dice]
        face = read_face(face, dice[0][0], field) if face == 0 else face
        if face not in faces:
            raise Refusal(
                f"Keep one of the dice that were rolled: {listing(map(str, faces), 'or')}.",
                field,
            )
        index = faces.index(face)
        working = f"{'Kept ' if len(dice) > 1 else ''}{face}{reading['working'][index]}"
        label = context.label(context.game.characters[choice.character], None, "check")
        outcome = given or reading["outcomes"][index]
        working += regraded(outcome, reading["outcomes"][index] or outcome)
        facts = reading["facts"] | ({"kept": face} if len(dice) > 1 else {})
        return Result(
            choice.character,
            choice.skill,
            outcome,
            dice,
            working,
            facts,
            reading["veil"],
            label,
        )

    def meanings(self, choice: Pending) -> list[Meaning]:
        reading = choice.facts | choice.hidden
        dice = [(sides, face) for sides, face in reading["dice"]]
        if "outcomes" not in reading:
            return [Meaning(die) for die in dice]
        outcomes = zip(dice, reading["outcomes"], strict=True)
        return [
            Meaning(die, outcome, self.risk_bonus(outcome, reading["facts"])[0])
            for die, outcome in outcomes
        ]

    def choices(self, pending: Pending) -> list[Choice]:
        return [
            Choice(meaning.die[1], meaning.outcome, meaning.bonus)
            for meaning in self.meanings(pending)
        ]

    def decide(
        self, context: ActionContext, pending: Pending, decision: Decide
    ) -> None:
        if not isinstance(decision.choice, int):
            raise Refusal("Choose the face of the die to keep.", "choice")
        result = self._kept(
            context, pending, decision.choice, "choice", decision.outcome
        )
        settle(context, result)
        game = context.game
        context.title = f"{game.characters[result.character].name}: {game.skills[result.skill].name}, keeping {decision.choice}"

    def risk_bonus(self, outcome: str, facts: dict[str, int]) -> tuple[int, str]:
        """The bonus that a kept die banks, and how it was reached or why there is none."""
        options = self.options
        if not options.risk_bonus:
            return 0, "the risk bonus is off"
        if not facts.get("action_roll"):
            return 0, "only an Action Roll earns one"
        if "adjusted" not in facts:
            return 0, "no TN was given"
        if (adjusted := facts["adjusted"]) < RISKY:
            return 0, f"the adjusted TN is under {RISKY}"
        if not facts.get("clutch"):
            return 0, "no Clutch was spent"
        if outcome not in ("success", "critical_failure"):
            return 0, "it takes a plain success or a critical failure"
        bonus, how = adjusted - (RISKY - 1), f"{adjusted} − {RISKY - 1}"
        if facts.get("temporary") and options.halve_temporary:
            bonus, how = max(1, bonus // 2), f"{how}, halved for a temporary reward"
        if options.bonus_cap is not None and bonus > options.bonus_cap:
            bonus, how = options.bonus_cap, f"{how}, capped"
        return bonus, how

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        bonus, how = self.risk_bonus(result.outcome, result.facts)
        if not bonus:
            return f"No bonus: {how}."
        banked = min(character["bonus"] + bonus, limits.NUMBER)
        context.game.put(character.but(bonus=banked))
        return f"Banks {signed(bonus)} ({how}), making {banked}{', the most there can be' * (banked == limits.NUMBER)}."

    # The Advancement Roll

    def set_aside(self, context: ActionContext, character: Character) -> dict[str, Any]:
        """The whole bonus is used up, win or lose."""
        context.game.put(character.but(bonus=0))
        return {"bonus": character["bonus"]}

    def advancement_sum(self, character: Character, bonus: int) -> str:
        made_of = f"{character['adcost']} AdCost + {character['level']} level{term(-bonus, 'bonus')}"
        return f"{number(advancement_target(character, bonus))} ({made_of})"

    def close(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[AdvancementDice],
    ) -> None:
        game = context.game
        clutch = sum(each.clutch for each in dice)
        self._spend_clutch(context, character, clutch, "dice")
        character = game.characters[character.id]
        roll = Between(20, advancement_target(character, owed["bonus"]), 20)
        label = context.label(character, None, "closing")
        context.dice.refuse_beyond(label, roll.sides * (1 + clutch))
        throws = context.dice.offer(label, roll, 1 + clutch)
        # Here a lower die is never the better one, so there is nothing to ask.
        best = max(throws, key=lambda throw: throw.face)
        text = "No IP this time."
        if best.outcome == "success":
            gained = min(character["level"], limits.NUMBER - character["points"])
            game.put(character.but(points=character["points"] + gained))
            text = f"Gains {gained} IP."
        working = f"Advancement Roll: {best.face}, needing {self.advancement_sum(character, owed['bonus'])}"
        context.note(
            "advancement",
            text,
            character,
            dice=all_dice(throws),
            working=working,
            outcome=best.outcome,
        )


def all_dice(throws: list[Throw]) -> tuple[Die, ...]:
    return tuple(throw.dice[0] for throw in throws)
