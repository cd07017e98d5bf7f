"""Exact odds, forecasts and routes, found by playing the real rules every way."""
