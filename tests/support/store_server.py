"""Serves the current folder on loopback with ranges, delay and faults, and prints its port.

Each line of its input is a JSON object that changes its settings. It answers with the requests since the last line.
With an argument, it speaks HTTPS with the key and the certificate in that file.
"""

import json
import os
import re
import ssl
import sys
import threading
import time
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# A fault applies to the first `times` requests for each path that matches `where`. It is a status, "cut" or "drop".
settings = {"delay": 0, "ranges": True, "lists": False, "missing": 404, "where": "^$", "fault": 500, "times": 0}
requests = []
failures = Counter()


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", headers=(), cut=False):
        self.send_response(status)
        for name, value in [("Content-Length", len(body)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if cut else body)

    def do_GET(self):
        requests.append(
            " ".join([self.command, self.path, self.headers["Range"] or "", self.headers["Authorization"] or ""])
        )
        time.sleep(settings["delay"])
        path = Path(self.translate_path(self.path))
        failures[path] += bool(re.search(settings["where"], self.path))
        fault = settings["fault"] if 0 < failures[path] <= settings["times"] else None
        self.close_connection = fault in ("cut", "drop")
        if fault == "drop":
            return
        if isinstance(fault, int):
            self.answer(fault, headers=[("Location", "/elsewhere")])
        elif path.is_dir() and settings["lists"]:
            self.wfile.write(self.list_directory(path).read())
        elif path.is_file():
            self.send_file(path, fault == "cut")
        else:
            self.answer(settings["missing"])

    def do_HEAD(self):
        self.do_GET()

    def send_file(self, path, cut):
        size, status = path.stat().st_size, 200
        headers = [("Last-Modified", self.date_time_string(int(path.stat().st_mtime)))]
        first, last = 0, size - 1
        if settings["ranges"] and (asked := re.fullmatch(r"bytes=(\d*)-(\d+)", self.headers["Range"] or "")):
            first, last = (int(asked[1]), min(int(asked[2]), last)) if asked[1] else (size - int(asked[2]), last)
            status = 206
            headers.append(("Content-Range", f"bytes {first}-{last}/{size}"))
        with path.open("rb") as file:
            self.answer(status, os.pread(file.fileno(), last + 1 - first, first), headers, cut)


ThreadingHTTPServer.request_queue_size = 256
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 1:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[1])
    server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
for line in sys.stdin:
    settings.update(json.loads(line))
    failures.clear()
    # The client's next requests may come as soon as it has the answer.
    answered, requests = requests, []
    print(json.dumps(answered), flush=True)
