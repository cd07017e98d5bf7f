import secrets


def new_id() -> str:
    """Returns a random id, which reveals no count and no order."""
    return secrets.token_hex(8)
