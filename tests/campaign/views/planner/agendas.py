from rules.downtime.agenda import agenda_of


def weeks_of(group, name, weeks):
    """What somebody is down for in each of the coming weeks, by the names of teachers, sources and projects."""
    game = group.game
    character = group.character(name).id
    found = []
    for week in range(game.week, game.week + weeks):
        agenda = agenda_of(game, character, week)
        names = [game.means(id).name for plan in agenda.plans for id in (plan.teacher, plan.source) if id]
        names += [project.name for project in agenda.projects]
        found.append("away" if agenda.away else " + ".join(names))
    return found
