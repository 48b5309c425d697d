"""A Hugging Face Hub with one private model, and a proxy that refuses everyone, on loopback."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "someone/private"
TOKEN = "hf_n0tF0rAnyL0g"


class _Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


class RefusingProxy(_Quiet):
    def do_CONNECT(self):
        self.answer(407)


def hub_of(commits, names):
    """Return a handler that serves a folder for each commit. ``names`` has tags and branches."""

    class Hub(_Quiet):
        def do_GET(self):
            sent = self.headers.get("Authorization")
            if sent != f"Bearer {TOKEN}":
                self.answer(401, headers={"X-Error-Message": f"Refused: {sent}"})
                return
            match self.path.partition("?")[0].partition(f"/{MODEL}/")[2].split("/"):
                case ["revision", name] if name in names:
                    self.answer(200, json.dumps({"id": MODEL, "sha": names[name]}).encode())
                case ["tree", commit] if commit in commits:
                    files = [
                        {
                            "type": "file",
                            "path": file.name,
                            "size": file.stat().st_size,
                            "oid": _id(file),
                        }
                        for file in commits[commit].iterdir()
                    ]
                    self.answer(200, json.dumps(files).encode())
                case ["resolve", commit, name]:
                    file = commits[commit] / name
                    self.answer(
                        200, file.read_bytes(), {"X-Repo-Commit": commit, "ETag": _id(file)}
                    )
                case _:
                    self.answer(404, headers={"X-Error-Code": "RevisionNotFound"})

        def do_HEAD(self):
            self.do_GET()

    return Hub


def _id(file):
    return hashlib.sha1(file.read_bytes()).hexdigest()


@contextmanager
def serving(handler):
    """Give the address of a server, as HOST:PORT."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
