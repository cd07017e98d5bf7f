"""The JSON API, with its OpenAPI document and its reference page."""
