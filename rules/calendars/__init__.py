"""The world’s calendar, and the date on which each week of a campaign begins."""
