"""A stand-in for huggingface.co on the loopback address, which keeps files behind a redirect as the real one does."""

import hashlib
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

COMMIT = "c" * 40


class Hub(ThreadingHTTPServer):
    """`files` are by repository and name. Any other repository is refused, and so is a gated one with no token."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.gated, self.requests = {}, {}, []
        self.cut_at = None  # no byte of a file beyond this one is sent
        self.most_at_once = None
        self.errors = {"HEAD": [], "GET": []}  # statuses to answer with first
        self.honours_ranges, self.garbles = True, False
        self.sign_in_page = None  # sent in place of a file
        self.holding = threading.Event()  # once cleared, a cut connection hangs instead of closing
        self.holding.set()

    def handle_error(self, *_):
        pass  # a cancelled download

    def asked_for(self, word):
        return [request for request in self.requests if word in request.path]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _answer(self, status, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": 0, **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def do_GET(self):
        hub, token, wanted = self.server, self.headers["Authorization"], self.headers["Range"]
        hub.requests.append(SimpleNamespace(method=self.command, path=self.path, token=token, range=wanted))
        if hub.errors[self.command]:
            return self._answer(hub.errors[self.command].pop(0))
        repository, place, name = re.match("/(.+?)/(resolve|store)/[^/]+/(.+)", urlsplit(self.path).path).groups()
        if repository not in hub.files or (repository in hub.gated and token != f"Bearer {hub.gated[repository]}"):
            return self._answer(403)
        if (content := hub.files[repository].get(name)) is None:
            return self._answer(404, X_Error_Code="EntryNotFound")
        if place == "resolve":
            linked = {"X_Linked_Etag": f'"{hashlib.sha256(content).hexdigest()}"', "X_Linked_Size": len(content)}
            return self._answer(302, Location=f"/{repository}/store/0/{name}", X_Repo_Commit=COMMIT, **linked)
        start = int(wanted[6:-1]) if wanted and hub.honours_ranges else 0
        content = hub.sign_in_page or content
        self._answer(206 if start else 200, Content_Length=len(content) - start)
        body = (content[::-1] if hub.garbles else content)[start : hub.cut_at][: hub.most_at_once]
        self.wfile.write(body)
        if start + len(body) < len(content):
            hub.holding.wait(60)

    do_HEAD = do_GET


@contextmanager
def serving(tls=None):
    with Hub() as hub:
        if tls:
            hub.socket, hub.url = tls.wrap_socket(hub.socket, server_side=True), hub.url.replace("http", "https")
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.holding.set()
            hub.shutdown()
