"""The routing core of an MQTT-style broker: wildcard filters, QoS and retained messages."""

MAX_CACHED = 16


class _Node:
    def __init__(self):
        self.children = {}
        self.clients = {}  # Each subscriber's QoS.


def _matches(pattern, topic):
    wanted, levels = pattern.split("/"), topic.split("/")
    if wanted[-1] == "#":
        wanted.pop()
        levels = levels[: len(wanted)]
    return len(wanted) == len(levels) and all(
        w in ("+", x) for w, x in zip(wanted, levels, strict=False)
    )


class Broker:
    """In a filter, `+` stands for one level, and a last `#` for any number, or none."""

    def __init__(self):
        self._root = _Node()
        self._filters = {}
        self._routes = {}  # A cache: for each topic, each client's QoS.
        self._retained = {}

    def _forget_routes(self, pattern):
        for topic in [t for t in self._routes if _matches(pattern, t)]:
            del self._routes[topic]

    def _collect(self, node, levels, found):
        ends = [node.children.get("#")]
        if levels:
            for name in (levels[0], "+"):
                if name in node.children:
                    self._collect(node.children[name], levels[1:], found)
        else:
            ends.append(node)
        for end in filter(None, ends):
            for client, qos in end.clients.items():
                found[client] = max(qos, found.get(client, 0))

    def subscribe(self, client, pattern, qos):
        """Add or replace a subscription, and give the retained messages that it matches."""
        if qos not in (0, 1, 2):
            raise ValueError("QoS is 0, 1 or 2")
        node = self._root
        for level in pattern.split("/"):
            node = node.children.setdefault(level, _Node())
        node.clients[client] = qos
        self._filters.setdefault(client, set()).add(pattern)
        self._forget_routes(pattern)
        return {t: payload for t, payload in self._retained.items() if _matches(pattern, t)}

    def unsubscribe(self, client, pattern):
        if pattern not in self._filters.get(client, ()):
            raise KeyError(pattern)
        self._filters[client].remove(pattern)
        levels, path = pattern.split("/"), [self._root]
        for level in levels:
            path.append(path[-1].children[level])
        del path[-1].clients[client]
        for level in reversed(levels):
            node = path.pop()
            if node.clients or node.children:
                break
            del path[-1].children[level]
        self._forget_routes(pattern)

    def disconnect(self, client):
        for pattern in list(self._filters.get(client, ())):
            self.unsubscribe(client, pattern)
        self._filters.pop(client, None)

    def filters(self, client):
        return set(self._filters.get(client, ()))

    def publish(self, topic, payload, qos, retain=False):
        """Give the QoS at which each client gets it. Retaining b"" clears the topic."""
        if qos not in (0, 1, 2):
            raise ValueError("QoS is 0, 1 or 2")
        if retain and payload:
            self._retained[topic] = payload
        elif retain:
            self._retained.pop(topic, None)
        if topic not in self._routes:
            if len(self._routes) >= MAX_CACHED:
                del self._routes[next(iter(self._routes))]
            self._routes[topic] = {}
            self._collect(self._root, topic.split("/"), self._routes[topic])
        return {client: min(qos, granted) for client, granted in self._routes[topic].items()}
