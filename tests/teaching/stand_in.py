"""A stand-in for a language model's server, on loopback, which misbehaves on request."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from absa_pipeline.flows.servers.children import LOOPBACK

TOKENS = 100


def completion(content, ending="stop"):
    """A reply is a status, a body and headers."""
    message = {"role": "assistant", "content": content}
    choices = [{"index": 0, "message": message, "finish_reason": ending}]
    return 200, {"choices": choices, "usage": {"total_tokens": TOKENS}}, {}


def answer(*opinions):
    """Each opinion is a target, the words that judge it, an aspect and a sentiment."""
    names = ("target", "words", "aspect", "sentiment")
    listed = [dict(zip(names, it, strict=True)) for it in opinions]
    return completion(json.dumps({"opinions": listed}))


def failure(status, message="no", **headers):
    return status, {"error": {"message": message}}, {"retry-after-ms": "1", **headers}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        sentence = json.loads(body["messages"][-1]["content"])["sentence"]
        self.server.requests.append((self.headers, body))
        self.server.sentences.append(sentence)
        status, content, headers = self.server.reply(sentence)
        sent = content.encode() if isinstance(content, str) else json.dumps(content).encode()
        with suppress(ConnectionError):  # The client has stopped waiting.
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Content-Length": len(sent)}
            for name, value in (usual | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(sent)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(reply):
    """A server at `url` that gives `reply(sentence)`, and keeps the `requests` and `sentences`."""
    with ThreadingHTTPServer((LOOPBACK, 0), _Handler) as server:
        server.reply, server.requests, server.sentences = reply, [], []
        server.url = f"http://{LOOPBACK}:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
