"""The agency over HTTP, and a client for it."""

import json
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

from agency import Denied

ACTIONS = ("connect", "disconnect", "create_mission", "validate", "book", "cancel", "bookings")


class Handler(BaseHTTPRequestHandler):
    """`POST /desks` opens a desk, and `POST /desks/NUMBER/ACTION` acts on one."""

    def do_POST(self):
        arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        desks = self.server.desks
        match self.path.split("/")[1:]:
            case ["desks"]:
                desks.append(self.server.new_desk())
                self.answer(201, len(desks) - 1)
            case ["desks", number, action] if action in ACTIONS:
                try:
                    self.answer(200, getattr(desks[int(number)], action)(**arguments))
                except Denied as reason:
                    self.answer(403, str(reason))
            case _:
                self.answer(404, "no such path")

    def answer(self, status, value):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(new_desk):
    """Serve on a free port of the loopback interface, and give the port."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.desks, server.new_desk = [], new_desk
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
            thread.join()


class Forbidden(Exception):
    pass


class Client:
    """A new desk at the agency that listens on the port."""

    def __init__(self, port):
        self.port = port
        self.desk = self.post("/desks", {})

    def act(self, action, **arguments):
        return self.post(f"/desks/{self.desk}/{action}", arguments)

    def post(self, path, arguments):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request("POST", path, json.dumps(arguments))
            response = connection.getresponse()
            value = json.load(response)
        finally:
            connection.close()
        if response.status == 403:
            raise Forbidden(value)
        if response.status >= 400:
            raise RuntimeError(value)
        return value
