"""Content hashes, for stable ids and for noticing a change."""

import json
from hashlib import blake2b


def digest(*parts: object, length: int = 16) -> str:
    """`length` hex digits that depend only on the JSON value of `parts`."""
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=length // 2).hexdigest()
