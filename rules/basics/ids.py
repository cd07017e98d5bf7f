"""Ids that come out the same whenever an action is played again."""

from hashlib import blake2b


def derive_id(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()
