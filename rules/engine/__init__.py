"""What every action shares: its model, its context, its entries and its ruleset."""
