"""A limit on wrong passwords and wrong links. Only failures count, because a whole club may share one address."""

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from app.rules.refusal import TooFast

FAILURES = RateLimitItemPerMinute(20)


class Guesses:
    def __init__(self) -> None:
        self.limiter = MovingWindowRateLimiter(MemoryStorage())

    def check(self, what: str, client: str) -> None:
        if not self.limiter.test(FAILURES, what, client):
            raise TooFast("There have been too many wrong tries from your address. Wait a minute, then try again.")

    def failed(self, what: str, client: str) -> None:
        self.limiter.hit(FAILURES, what, client)
