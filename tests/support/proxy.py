"""A proxy in front of a test's MLflow server, which can ask for a token or go away."""

import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Proxy(ThreadingHTTPServer):
    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target, self.url = target.removeprefix("http://"), f"http://127.0.0.1:{self.server_port}"
        self.token, self.requests = None, []
        self.is_down = self.loses = lambda path: False
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def forward(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.requests.append((self.path, dict(self.headers)))
        if proxy.is_down(self.path):
            return None
        if proxy.loses(self.path):
            return self.reply(200, b"")
        if proxy.token and self.headers.get("Authorization") != f"Bearer {proxy.token}":
            return self.reply(401, b"Unauthorized")
        with closing(HTTPConnection(proxy.target)) as connection:
            del self.headers["Host"]
            connection.request(self.command, self.path, body, dict(self.headers))
            response = connection.getresponse()
            return self.reply(response.status, response.read(), response.getheader("Content-Type", ""))

    def reply(self, status, body, kind="text/plain"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass

    do_GET = do_POST = do_PATCH = do_DELETE = forward
