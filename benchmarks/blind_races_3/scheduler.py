"""Hands jobs to worker threads once the jobs that they depend on have finished."""

import threading
from collections import deque


class Scheduler:
    def __init__(self):
        self._lock = threading.Lock()
        self._work = threading.Condition(self._lock)
        self._idle = threading.Condition(self._lock)
        self._known = set()
        self._unmet = {}
        self._ready = deque()
        self._running = set()
        self._finished = set()

    def submit(self, job, after=()):
        with self._lock:
            unmet = set(after) - self._finished
            if job in self._known or not unmet <= self._known:
                raise ValueError(job)
            self._known.add(job)
            if unmet:
                self._unmet[job] = unmet
            else:
                self._ready.append(job)
                self._work.notify()

    def take(self):
        with self._lock:
            while not self._ready:
                self._work.wait()
            job = self._ready.popleft()
            self._running.add(job)
            return job

    def finish(self, job):
        with self._lock:
            self._running.remove(job)
            self._finished.add(job)
            released = []
            for other, unmet in self._unmet.items():
                unmet.discard(job)
                if not unmet:
                    released.append(other)
            for other in released:
                del self._unmet[other]
            self._ready.extend(released)
            self._work.notify(len(released))
            if self._finished == self._known:
                self._idle.notify_all()

    def retry(self, job):
        with self._lock:
            self._running.remove(job)
            self._ready.append(job)
            self._work.notify()

    def join(self):
        with self._lock:
            while self._finished != self._known:
                self._idle.wait()

    def unfinished(self):
        with self._lock:
            return len(self._known) - len(self._finished)
