"""A travel agency's back office. Staff connect, file missions, and validate each other's."""


class Denied(Exception):
    pass


class Agency:
    """One desk, which several users share. It handles one mission at a time."""

    def __init__(self):
        self.connected = set()
        self.author = None  # Of the open mission.
        self.validated = False
        self.booked = 0

    def connect(self, user):
        require(user not in self.connected, "already connected")
        self.connected.add(user)

    def disconnect(self, user):
        require(user in self.connected, "not connected")
        self.connected.remove(user)

    def create_mission(self, user):
        require(self.may_create(user), "not connected")
        require(self.author is None, "a mission is open")
        self.author = user

    def validate(self, user):
        require(self.may_validate(user), "not connected")
        require(self.author is not None and not self.validated, "nothing to validate")
        require(user != self.author, "nobody validates their own mission")
        self.validated = True

    def book(self):
        require(self.validated, "no validated mission")
        self.booked += 1
        self.close_mission()

    def cancel(self):
        require(self.author is not None, "no mission")
        self.close_mission()

    def bookings(self):
        return self.booked

    def may_create(self, user):
        return user in self.connected

    def may_validate(self, user):
        return user in self.connected

    def close_mission(self):
        self.author, self.validated = None, False


def require(condition, reason):
    if not condition:
        raise Denied(reason)
