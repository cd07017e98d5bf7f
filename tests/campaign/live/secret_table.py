"""A campaign in any ruleset with a marker in every place where a GM can put a secret."""

from tests.factories import Group

MARKER = "Xqzzy"
HIDDEN_TARGET = 7391


class SecretTable(Group):
    def __init__(self, ruleset, **options):
        super().__init__(ruleset, **options)
        self.ruleset, self.markers = ruleset, set()
        rules = self.game.rules
        self.has_teachers, self.has_sources = rules.has_teachers, rules.has_sources
        fields = rules.Check.model_fields
        self.opposable, self.has_targets = "opponent" in fields, "target" in fields
        self.failure, self.success = rules.outcomes[0], "success"
        self.add("Bill", skills={"Climb": 2, "Lore": 1}, notes=self.mark("BillsNotes"))
        self.add("Cora", skills={"Climb": 3})
        self.add_teacher("Pierre", skills={"Lore": 10}, notes=self.mark("PierresNotes"))
        self.player = self.seat("Bill")
        self.seat("Cora")
        if self.has_sources:
            self.add_source("Almanac", "Lore", known=True, notes=self.mark("AlmanacsNotes"))
            self.do("plan", character="Bill", skill="Lore", source="Almanac")
        elif self.has_teachers:
            self.do("plan", character="Bill", skill="Lore", teacher="Pierre")
        self.check("Climb")

    def mark(self, what):
        self.markers.add(MARKER + what)
        return MARKER + what

    def add_source(self, name, skill, **fields):
        graded = {"min_level": 0, "max_level": 9, "obscurity": 15} if self.game.rules.graded_sources else {}
        return self.do("add_source", name=name, skill=skill, **graded, **fields)

    def a_check(self, skill, character="Bill", **fields):
        target = {"target": 10} if self.has_targets and "opponent" not in fields else {}
        return {"character": character, "skill": skill} | target | fields

    def check(self, skill, **fields):
        return self.do("check", **self.a_check(skill, **fields))

    def correct(self, told, kind, **fields):
        return self.do("correct", action=told.id, replacement={"kind": kind, **fields})

    # Each of these does nothing that a player may notice.

    def hide_people_and_books(self):
        spy, poisons = self.mark("Spy"), self.mark("Poisons")
        sheet = {"skills": {poisons: 8, "Climb": 9, "Lore": 1}, "attributes": {self.mark("Cunning"): 2}}
        self.add(spy, npc=True, notes=self.mark("SpysNotes"), **sheet)
        self.do("award", character=spy, skill=poisons, what="level", reason=self.mark("Award"))
        self.do("edit_character", character=spy, skills={self.mark("Lies"): 4}, reason=self.mark("Reason"))
        self.do("edit_character", character="Cora", notes=self.mark("CorasNotes"))
        self.do("add_skill", name=self.mark("Unused"))
        self.check(poisons, character=spy)
        self.add(self.mark("Undone"), npc=True)
        for kind in ("undo", "redo", "undo"):
            self.do(kind)
        self.correct(self.add(self.mark("Misspelt"), npc=True), "add_character", name=self.mark("Respelt"), npc=True)
        if self.has_sources:
            self.add_source(self.mark("Grimoire"), self.mark("Sorcery"), notes=self.mark("GrimoiresNotes"))
            self.add_source(self.mark("Diary"), "Lore")
            self.do("edit_source", source="Almanac", notes=f"{self.mark('AlmanacsNotes')}, and more")
            self.do("plan", character=spy, skill="Lore", source="Almanac")

    def check_in_secret(self):
        target = {"target": HIDDEN_TARGET} if self.has_targets else {"modifier": -HIDDEN_TARGET}
        self.check(self.mark("Notice"), secret=True, outcome=self.success)
        regraded = self.check("Climb", secret=True, **target)
        corrected = self.check(self.mark("Listen"), secret=True)
        self.do("group_check", checks=[self.a_check(self.mark("Smell"), who, secret=True) for who in ("Bill", "Cora")])
        self.do("regrade", action=regraded.id, outcome=self.success)
        self.correct(corrected, "check", **self.a_check(self.mark("Hear"), secret=True))
        return regraded, corrected

    def take_secret_checks_back(self, discarded, withdrawn):
        self.do("discard", action=discarded.id)
        self.do("correct", action=withdrawn.id, replacement=None)
        self.do("undo")
        self.check(self.mark("Taste"), secret=True)
        self.do("undo")

    # Players see each of these, and must see only the public half.

    def unmask(self):
        """Things that were renamed while hidden, and then made known."""
        self.add(self.mark("Traitor"), npc=True, skills={self.mark("Treason"): 3})
        self.check("Climb", character=self.mark("Traitor"))
        self.do("edit_skill", skill=self.mark("Treason"), name="Prayer")
        self.do("edit_character", character=self.mark("Traitor"), name="Anselm")
        self.do("edit_character", character="Anselm", known=True)
        self.add(self.mark("Heir"), npc=True)
        self.do("edit_character", character=self.mark("Heir"), name="Stable boy", known=True)
        if self.has_sources:
            self.add_source(self.mark("Forgery"), "Climb")
            self.do("edit_source", source=self.mark("Forgery"), name="Old map", known=True)
        slip = self.check(self.mark("Slip"), secret=True)
        self.correct(slip, "check", **self.a_check("Climb", secret=True))
        self.do("reveal", action=slip.id)

    def let_time_pass(self):
        """A failure teaches nothing, so letting it go must not even name its skill."""
        self.check(self.mark("Ambush"), secret=True, outcome=self.failure)
        self.do("pass_time", weeks=2)
        self.check(self.mark("Trap"), secret=True, outcome=self.failure)
        self.do("end_scenario")

    def roll_against_the_unknown(self):
        against = {"target": HIDDEN_TARGET} if self.has_targets else {"modifier": -HIDDEN_TARGET}
        if self.opposable:
            opponent = {"character": self.mark("Spy"), "skill": self.mark("Poisons")}
            self.check("Climb", opponent=opponent)
            self.do("request_roll", checks=[self.a_check("Lore", "Cora", opponent=opponent)])
        self.do("request_roll", checks=[self.a_check("Climb", **against)], hidden_target=True)
        bill = self.character("Bill").id
        [request] = [each for each in self.view(self.player).game.pending.values() if each.character == bill]
        declared = {"clutch": 1} if "clutch" in self.game.rules.declared else {}
        self.do("answer", by=self.player, pending=request.id, **declared)
        self.do("request_roll", checks=[self.a_check("Lore", **against)], hidden_target=True)
