"""KORE: scores rise by flashes of brilliance, trial and error, and lessons."""
