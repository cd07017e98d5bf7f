"""What running a site takes, whatever is played on it."""
