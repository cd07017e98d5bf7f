"""The GM's awards: so much more of any number, with a reason."""

from rules.actions import Award
from rules.differences import tell_differences
from rules.refusals import Refusal
from rules.scene import Scene
from rules.sheets import Tallied, Tally
from rules.words import number, signed


def award(scene: Scene, action: Award) -> None:
    game, rules = scene.game, scene.game.rules
    character = scene.in_play(action.character)
    skill = scene.usable_skill(action.skill) if action.skill else None
    level = Tally("level", rules.words.level, rules.levels[0], rules.levels[-1])
    tallies = {tally.name: tally for tally in ((level, *rules.pool_tallies) if skill else rules.character_tallies)}
    if not (tally := tallies.get(action.what)):
        if not skill and (action.what == "level" or any(action.what == each.name for each in rules.pool_tallies)):
            raise Refusal(f"Say which {rules.words.skill} it is for.", "skill")
        raise Refusal(f"There is no “{action.what}” to award here.", "what")
    if not action.amount:
        raise Refusal("Give an amount other than 0.", "amount")
    mark = game.mark()
    if skill:
        pool = rules.awarded(game.pool(character.id, skill.id), tally.name, action.amount)
        _refuse_out_of_range(tally, pool)
        if problem := rules.pool_problem(pool):
            raise Refusal(problem[1], "amount")
        game.put(pool)
    else:
        character = character.but(**{tally.name: character[tally.name] + action.amount})
        _refuse_out_of_range(tally, character)
        game.put(character)
    scene.title = (
        f"Award to {character.name}: {signed(action.amount)} {tally.label}{f' in {skill.name}' if skill else ''}"
    )
    tell_differences(scene, game.changes(mark), "award", because=action.reason)


def _refuse_out_of_range(tally: Tally, record: Tallied) -> None:
    high = 1 if tally.tick else tally.high
    if not tally.low <= record[tally.name] <= high:
        runs = f"it runs from {number(tally.low)} to {high:,}"
        raise Refusal(f"That would make {tally.label} {number(record[tally.name])}, and {runs}.", "amount")
