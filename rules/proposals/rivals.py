"""Which goals can get in each other's way. The rest are planned apart."""

from collections import Counter

from rules.proposals.room import Room
from rules.proposals.tracks import Track

Rivals = dict[Track, list[Track]]


def rivals_among(tracks: list[Track], room: Room) -> Rivals:
    """Return, for each goal, the others that want the same scarce thing."""
    demands = {track: _demand(track) for track in tracks}
    total = sum(demands.values(), Counter[int]())
    scarce = {each for each, amount in total.items() if amount > room.supply[each]}
    excluded = {track: _excluded_by(track) for track in tracks}
    rivals: Rivals = {}
    for track in tracks:
        contested = scarce.intersection(demands[track]) | excluded[track]
        rivals[track] = []
        for other in tracks:
            if other is not track and not contested.isdisjoint(demands[other]):
                rivals[track].append(other)
    return rivals


def _demand(track: Track) -> Counter[int]:
    """The most of each resource that the goal could take."""
    demand = Counter[int]()
    for needs in track.needs:
        most: dict[int, int] = {}
        for need in needs.values():
            for number, amount in need.takes:
                most[number] = max(amount, most.get(number, 0))
        demand.update(most)
    return demand


def _excluded_by(track: Track) -> set[int]:
    excluded: set[int] = set()
    for needs in track.needs:
        for need in needs.values():
            excluded.update(need.excludes)
    return excluded


def groups_of(rivals: Rivals) -> list[list[Track]]:
    """Return the goals in groups, so that none has a rival outside its own."""
    groups = []
    placed: set[Track] = set()
    for first in rivals:
        if first in placed:
            continue
        group = [first]
        for track in group:
            group += [other for other in rivals[track] if other not in group]
        placed.update(group)
        groups.append(group)
    return groups
