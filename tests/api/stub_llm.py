"""An OpenAI-compatible server whose reply stays open until the test lets it end."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StubLLM(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()

    def reset(self):
        self.opening, self.ending, self.failure = "", "", None
        self.asked, self.may_end, self.hung_up = threading.Event(), threading.Event(), threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stub = self.server
        may_end, hung_up = stub.may_end, stub.hung_up
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(400 if stub.failure else 200)
        self.send_header("Content-Type", "application/json" if stub.failure else "text/event-stream")
        self.end_headers()
        if stub.failure:
            self.wfile.write(json.dumps({"error": {"message": stub.failure}}).encode())
            return
        try:
            self.say(stub.opening)
            stub.asked.set()
            while not may_end.wait(0.05):
                self.say("")
            self.say(stub.ending, "stop")
            self.wfile.write(b"data: [DONE]\n\n")
        except OSError:
            hung_up.set()

    def say(self, text, finish_reason=None):
        choice = {"index": 0, "delta": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "stub", "choices": [choice]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def stub_llm():
    with StubLLM() as stub:
        threading.Thread(target=stub.serve_forever, daemon=True).start()
        yield stub
        stub.may_end.set()
        stub.shutdown()
