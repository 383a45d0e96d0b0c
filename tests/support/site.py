"""`dsearch serve` on loopback."""

import re
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection


class Site:
    def __init__(self, dsearch, port):
        self.dsearch, self.port, self.url = dsearch, port, f"http://127.0.0.1:{port}"

    def get(self, path, status=200, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            self.headers, text = response.headers, response.read().decode()
        assert response.status == status, text
        return text


@contextmanager
def serving(dsearch, *options):
    with dsearch.start("serve", "--port", 0, *options, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield Site(
                dsearch, int(re.match(r"Serving on http://127.0.0.1:(\d+)/", server.stderr.readline())[1])
            )
        finally:
            server.terminate()
        assert server.stderr.read() == ""
