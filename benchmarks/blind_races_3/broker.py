"""An in-process publish/subscribe broker with a lock for each topic."""

import threading


class _Topic:
    def __init__(self):
        self.lock = threading.RLock()
        self.inboxes = {}
        self.retired = False


class Broker:
    def __init__(self):
        self._registry = threading.Lock()  # Taken before any topic's lock.
        self._topics = {}

    def _find(self, name):
        with self._registry:
            return self._topics.get(name) or _Topic()

    def _retire_if_unused(self, name, topic):
        with self._registry, topic.lock:
            if not topic.inboxes and self._topics.get(name) is topic:
                topic.retired = True
                del self._topics[name]

    def subscribe(self, name, client):
        while True:
            with self._registry:
                topic = self._topics.setdefault(name, _Topic())
            with topic.lock:
                if topic.retired:
                    continue
                if client in topic.inboxes:
                    return False
                topic.inboxes[client] = []
                return True

    def unsubscribe(self, name, client):
        topic = self._find(name)
        with topic.lock:
            found = topic.inboxes.pop(client, None) is not None
            unused = not topic.inboxes
        if found and unused:
            self._retire_if_unused(name, topic)
        return found

    def publish(self, name, message):
        topic = self._find(name)
        with topic.lock:
            for inbox in topic.inboxes.values():
                inbox.append(message)
            return len(topic.inboxes)

    def drain(self, name, client):
        topic = self._find(name)
        with topic.lock:
            inbox = topic.inboxes[client]
            messages = list(inbox)
            inbox.clear()
        return messages

    def delete_topic(self, name):
        with self._registry:
            topic = self._topics.pop(name, None)
            if topic is None:
                return 0
            with topic.lock:
                topic.retired = True
                dropped = len(topic.inboxes)
                topic.inboxes.clear()
                return dropped
