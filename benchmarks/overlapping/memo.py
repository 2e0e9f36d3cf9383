"""A function that async-lru memoises."""

from async_lru import alru_cache


def make(capacity):
    @alru_cache(maxsize=capacity, ttl=3600)
    async def identity(key):
        return key

    return identity
