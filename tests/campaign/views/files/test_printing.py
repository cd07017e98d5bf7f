"""The party's sheet, as Chromium prints it."""

import shutil
import subprocess
from collections import Counter

import pytest

from tests.campaign.views.play import tables
from tests.factories import Group

pytestmark = pytest.mark.once
SKILLS = (
    "Swordsmanship,Navigation,Cartography,Pastry Chef,Horsemanship,Folklore,Intimidation,Lockpicking,Herbalism,Rowing,"
    "Ancient Languages,Blacksmithing,Diplomacy,Stealth,Astronomy,Archery,First Aid,Tracking,Law,Swimming"
)
TYPE_SIZE = "() => parseFloat(getComputedStyle(document.querySelector('.many .ruled')).fontSize) * 0.75"


def party_page(visit, ruleset, sizes):
    """Returns the page, and how often each word of a skill's name should be on it."""
    group, words = Group(ruleset), Counter()
    for hero, size in enumerate(sizes):
        names = [SKILLS.split(",")[n % 20] + f" {n // 20}" * (n >= 20) for n in range(size)]
        group.add(f"Hero{hero}", skills={name: (n + hero) % 8 + 1 for n, name in enumerate(names)})
        words.update(word for word in " ".join(names).split() if word.isalpha())
    return visit(f"{group.url}party/print/", group.gm), words


def printed(page, paper="Letter"):
    """The words on each sheet of paper."""
    if not shutil.which("pdftotext"):
        pytest.skip("Poppler is not installed (no pdftotext on PATH)")
    done = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=page.pdf(format=paper), capture_output=True, check=True
    )
    return [text.split() for text in done.stdout.decode().split("\f")[:-1]]


@pytest.mark.parametrize(
    ("ruleset", "sizes", "smallest"),
    [("pools", [20] * 7, 8), ("pools", [45, 6, 6, 6], 10), ("marks", [30] * 5, 9), ("chimera", [6] * 12, 9)],
)
def test_the_party_fills_one_page_in_type_that_can_be_read_with_no_word_broken(visit, ruleset, sizes, smallest):
    page, words = party_page(visit, ruleset, sizes)
    for paper in ("A4", "Letter"):
        [text] = printed(page, paper)
        assert not words - Counter(text)
    page.emulate_media(media="print")
    assert page.evaluate(TYPE_SIZE) >= smallest


@pytest.mark.parametrize("sizes", [[60] * 8, [500, 3]])
def test_a_party_too_large_for_one_page_has_a_name_over_every_part_of_a_sheet(visit, sizes):
    page, words = party_page(visit, "kore", sizes)
    pages = printed(page)
    assert len(pages) > 1
    for text in pages:
        first_skill = next(at for at, word in enumerate(text) if word in words)
        assert any(word.startswith("Hero") for word in text[:first_skill])
    assert not words - Counter(word for text in pages for word in text)
    page.emulate_media(media="print")
    assert page.evaluate(TYPE_SIZE) >= 8


def test_five_investigators_print_on_one_page_with_their_counters_but_no_hidden_one(visit):
    group = tables.cthulhu(skills=45)
    harvey = group.character("Harvey")
    skills = {skill.name: 40 for skill in list(group.game.skills.values())[:25]}
    for name in ("Jo", "Kit", "Lou"):
        group.add(name, attributes=harvey.attributes, counters=tables.counters_of(group, "Ida"), skills=skills)
    for address in (f"{group.url}party/print/", f"{group.page_of('Harvey')}print/"):
        page = visit(address, group.gm)
        for paper in ("A4", "Letter"):
            [words] = printed(page, paper)
            text = "".join(words)
            assert all(part in text for part in ("Sanity65", "DEX713514", "Accounting23114"))
            assert "Doom" not in text


def test_conditions_print_as_boxes_to_tick(client, db):
    group = tables.dragonbane()
    group.do("set_condition", character="Krisanna", condition="Dazed")
    client.force_login(group.gm)
    for address in (f"{group.url}party/print/", f"{group.page_of('Krisanna')}print/"):
        text = client.get(address).text
        assert '"marked"></span> Dazed' in text
        assert '"not marked"></span> Angry' in text
