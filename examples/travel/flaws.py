"""Agencies with one flaw each."""

from agency import Agency


class StaleSession(Agency):
    """Whoever has once connected may create missions."""

    def __init__(self):
        super().__init__()
        self.known = set()

    def connect(self, user):
        super().connect(user)
        self.known.add(user)

    def may_create(self, user):
        return user in self.known


class SharedSession(Agency):
    """One user's connection lets another create missions. It takes two users to show."""

    def may_create(self, user):
        return bool(self.connected)


class ForgottenAuthor(Agency):
    """An author who connects again may validate their own mission. It takes five calls to show."""

    def disconnect(self, user):
        super().disconnect(user)
        if self.author == user:
            self.author = "somebody"
