import secrets


def new_id() -> str:
    """An opaque id: it reveals no count and no order."""
    return secrets.token_hex(8)
