"""Plan it for us: a schedule that reaches some goals soonest, with no clash."""
