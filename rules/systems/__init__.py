from rules.engine.ruleset import AnyRuleset
from rules.systems.chimera.ruleset import Chimera
from rules.systems.kore.ruleset import Kore
from rules.systems.marks.ruleset import MarkAndRoll
from rules.systems.pools.ruleset import SkillPools

_ALL: tuple[AnyRuleset, ...] = (SkillPools(), Kore(), Chimera(), MarkAndRoll())
RULESETS = {ruleset.name: ruleset for ruleset in _ALL}
