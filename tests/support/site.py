"""A real HTTP and HTTPS server on loopback, whose pages a test sets."""

import contextlib
import json
import ssl
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PARAGRAPH = (
    "The harbour authority counted the ships that came in during the year, and wrote down what each one carried. "
    "Most of them brought timber or grain, and a few of them brought machinery for the mills along the river."
)


def article(title="Harbour report", *paragraphs, extra=""):
    body = "".join(f"<p>{text}</p>" for text in paragraphs or [PARAGRAPH, PARAGRAPH[::-1].title(), PARAGRAPH.upper()])
    return f"<!doctype html><title>{title}</title><body><article><h1>{title}</h1>{body}{extra}</article>"


@dataclass
class Request:
    method: str
    host: str
    target: str
    headers: Message
    body: bytes
    handler: BaseHTTPRequestHandler  # for a reply that misbehaves: write to handler.wfile, and return None

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object = b""  # bytes, text, or a dict or list to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str | None = "text/html; charset=utf-8"


def redirect(location, status=302, **headers):
    return Response(status=status, headers={"Location": location, **headers})


class Site:
    """`site.add("/path", reply)` returns the URL. A reply is a Response, HTML, or a function of the Request."""

    def __init__(self, tls_context: ssl.SSLContext | None = None):
        self.routes, self.requests = {}, []
        self.closing = threading.Event()  # a stalling reply waits on this
        self._scheme = "https" if tls_context else "http"
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls_context:
            self._server.socket = tls_context.wrap_socket(self._server.socket, True, do_handshake_on_connect=False)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def url(self, path="/", host="www.example.org"):
        return f"{self._scheme}://{host}:{self.port}{path}"

    def add(self, path, reply, host="www.example.org"):
        """Every host gets the same routes. The path "*" answers whatever has no route."""
        self.routes[path] = reply
        return self.url(path, host)

    def paths(self):
        return [request.path for request in self.requests]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def server_bind(self):
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):  # clients hang up, and refuse certificates
            super().handle()

    def answer(self):
        site = self.server.site
        if site.closing.is_set():
            self.close_connection = True
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.headers.get("Host", ""), self.path, self.headers, body, self)
        site.requests.append(request)
        reply = site.routes.get(request.path, site.routes.get("*", Response("Not found", 404, type="text/plain")))
        reply = reply(request) if callable(reply) else reply
        if reply is None:
            self.close_connection = True
        else:
            self._send(reply if isinstance(reply, Response) else Response(reply))

    do_GET = do_HEAD = do_POST = answer  # noqa: N815

    def _send(self, reply):
        body, kind = reply.body, reply.type
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response_only(reply.status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
