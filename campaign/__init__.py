"""The site: its database, pages, API and commands. The game itself is in `rules`."""
