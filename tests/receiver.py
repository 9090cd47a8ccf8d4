"""Stand-ins for other people's servers, on loopback."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from absa_pipeline.flows.servers.children import LOOPBACK


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.server.bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_response(self.server.status)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    do_GET = do_POST = do_CONNECT = answer

    def log_message(self, *_):
        pass


@contextmanager
def receiver(status=200):
    """An HTTP server at `address` that keeps the requests' `bodies`, and answers with `status`."""
    with ThreadingHTTPServer((LOOPBACK, 0), _Handler) as server:
        server.bodies, server.status = [], status
        server.address = f"{LOOPBACK}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def down():
    """An address that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as held:
        held.bind((LOOPBACK, 0))
        yield f"{LOOPBACK}:{held.getsockname()[1]}"
