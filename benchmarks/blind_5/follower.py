"""The follower's side of Raft: votes, log replication, commits and log compaction."""


class Follower:
    """Indexes start at 1. An entry is just the term in which it was made."""

    def __init__(self):
        self._term = 0
        self._voted_for = None
        self._base = 0  # The last index that the snapshot covers.
        self._base_term = 0
        self._entries = []  # Those after the snapshot.
        self._commit = 0
        self._applied = 0

    def _see(self, term):
        if term > self._term:
            self._term, self._voted_for = term, None

    def _term_of(self, index):
        return self._base_term if index == self._base else self._entries[index - self._base - 1]

    def term(self):
        return self._term

    def last_index(self):
        return self._base + len(self._entries)

    def commit_index(self):
        return self._commit

    def term_at(self, index):
        if not self._base <= index <= self.last_index():
            raise IndexError("the entry is compacted, or not there yet")
        return self._term_of(index)

    def request_vote(self, term, candidate, last_index, last_term):
        if term < self._term:
            return False
        self._see(term)
        if self._voted_for is not None and self._voted_for != candidate:
            return False
        mine = self.last_index()
        if (last_term, last_index) < (self._term_of(mine), mine):
            return False
        self._voted_for = candidate
        return True

    def append_entries(self, term, prev_index, prev_term, entries, leader_commit):
        """Take a leader's entries. Committed entries are trusted, and never compared again."""
        if term < self._term:
            return False
        self._see(term)
        if prev_index > self.last_index():
            return False
        if prev_index > self._commit and self._term_of(prev_index) != prev_term:
            return False
        for index, entry in enumerate(entries, prev_index + 1):
            if index <= self._commit:
                continue
            if index <= self.last_index():
                if self._term_of(index) == entry:
                    continue
                del self._entries[index - self._base - 1 :]
            self._entries.append(entry)
        self._commit = max(self._commit, min(leader_commit, prev_index + len(entries)))
        return True

    def take_committed(self):
        """Give the committed entries that have not been given before."""
        ready = self._entries[self._applied - self._base : self._commit - self._base]
        self._applied = self._commit
        return ready

    def compact(self, index):
        """Drop the entries up to an index that has been applied."""
        if not self._base < index <= self._applied:
            raise ValueError("only applied entries can be compacted")
        self._base_term = self._term_of(index)
        del self._entries[: index - self._base]
        self._base = index

    def install_snapshot(self, term, index, last_term):
        if term < self._term:
            return False
        self._see(term)
        if index <= self._commit:
            return False
        if index <= self.last_index() and self._term_of(index) == last_term:
            self._entries = self._entries[index - self._base :]
        else:
            self._entries = []
        self._base, self._base_term = index, last_term
        self._commit = self._applied = index
        return True
