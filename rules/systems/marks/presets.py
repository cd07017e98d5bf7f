"""Which of the three games a campaign's options choose."""

from rules.systems.marks.basic_roleplaying import BasicRoleplaying
from rules.systems.marks.cthulhu import Cthulhu
from rules.systems.marks.dragonbane import Dragonbane
from rules.systems.marks.options import MarksOptions
from rules.systems.marks.preset import Preset

PRESETS: dict[str, Preset] = {
    "d100": Cthulhu(),
    "d100_int": BasicRoleplaying(),
    "d20": Dragonbane(),
}


def preset_of(options: MarksOptions) -> Preset:
    return PRESETS[options.preset]


def ceiling_of(options: MarksOptions) -> int | None:
    """The highest score that can be learned, if there is one."""
    return options.ceiling or preset_of(options).ceiling
