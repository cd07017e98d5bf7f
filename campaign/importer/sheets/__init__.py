"""Importing characters, skills and sources from spreadsheets and Foundry actors."""
