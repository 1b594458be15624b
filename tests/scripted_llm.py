"""A loopback server that speaks OpenAI's protocol from a script, for what a real one won't do on cue."""

import json
import select
import threading
import zlib
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    text: str = ""
    status: int = 200
    then: str = "finish"  # or "cut", or "hang" until the server's `may_end` is set
    ending: str = ""  # said after hanging


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def play(self, *script):
        """The last reply repeats."""
        self.script = [Reply(step) if isinstance(step, str) else step for step in script]
        self.requests = []
        self.asked, self.may_end, self.dropped = threading.Event(), threading.Event(), threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        reply = server.script[min(len(server.requests), len(server.script)) - 1]
        if reply.status != 200:
            self.send_json(reply.status, {"error": {"message": reply.text or f"No: {self.headers['Authorization']}"}})
        elif self.path.endswith("/embeddings"):
            data = [{"index": at, "embedding": bag_of_words(text)} for at, text in enumerate(body["input"])]
            self.send_json(200, {"data": data, "model": body["model"]})
        else:
            with suppress(ConnectionError):
                self.stream(reply, server.asked, server.may_end, server.dropped)

    def stream(self, reply, asked, may_end, dropped):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.say(reply.text)
        asked.set()
        while reply.then == "hang" and not may_end.is_set():
            if select.select([self.connection], [], [], 0.05)[0]:
                dropped.set()
                return
        if reply.then != "cut":
            self.say(reply.ending)
            self.send_chunk({}, "stop")
            self.wfile.write(b"data: [DONE]\n\n")

    def say(self, text):
        for at in range(0, len(text), 5):
            self.send_chunk({"role": "assistant", "content": text[at : at + 5]}, None)

    def send_chunk(self, delta, finish):
        chunk = {"id": "c", "model": "scripted", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def send_json(self, status, value):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.05")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


def bag_of_words(text):
    vector = [0.0] * 64
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % 64] += 1
    return vector


@contextmanager
def scripted_llm(*script):
    with Server(("127.0.0.1", 0), Handler) as server:
        server.play(*script)
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.may_end.set()
            server.shutdown()
