import pytest

from tests.factories import Group


@pytest.fixture
def crew(db):
    """Ann has the one teacher and Bo the one book. Cy and Di have no plan."""
    crew = Group()
    for name in ("Ann", "Bo", "Cy", "Di"):
        crew.add(name, skills={"Rowing": 2}, counters={"Gold": 10})
    crew.add_teacher("Ferryman", skills={"Rowing": 9, "Teaching": 6}, students=1)
    crew.add_source("Tide Tables", "Rowing", min_level=1, max_level=9, obscurity=15, readers=1, known=True)
    crew.do("plan", character="Ann", skill="Rowing", teacher="Ferryman")
    crew.do("plan", character="Bo", skill="Rowing", source="Tide Tables")
    return crew
