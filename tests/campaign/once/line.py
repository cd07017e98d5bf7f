"""A poor connection between a browser and the server, on loopback."""

import socket
import socketserver
import threading
from contextlib import suppress

LOST = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Line(socketserver.ThreadingTCPServer):
    """Every POST reaches the server. While the line is `down` its reply is lost, and nothing else gets through."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Call)
        self.port, self.url = port, f"http://127.0.0.1:{self.server_address[1]}"
        self.down = False
        self.posts_answered = 0
        # Cleared, it holds back the reply to a POST.
        self.clear = threading.Event()
        self.clear.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.clear.set()
        self.shutdown()
        self.server_close()


class Call(socketserver.BaseRequestHandler):
    posting = False

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.port)) as site:
            replies = threading.Thread(target=self.carry_replies, args=[site], daemon=True)
            replies.start()
            with suppress(OSError):
                self.carry_requests(site)
            hang_up(site)
            replies.join()

    def carry_requests(self, site):
        while data := self.request.recv(65536):
            if data.startswith(b"GET ") and self.server.down:
                self.request.sendall(LOST)
                return
            if data.startswith(b"POST "):
                self.posting = True
            site.sendall(data)

    def carry_replies(self, site):
        with suppress(OSError):
            while data := site.recv(65536):
                if self.posting:
                    self.posting, lost = False, self.server.down
                    self.server.posts_answered += 1
                    self.server.clear.wait()
                    if lost:
                        self.request.sendall(LOST)
                        break
                self.request.sendall(data)
        hang_up(self.request)


def hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
