"""A real public-inbox and a real HyperKitty on loopback, each behind a proxy that can add faults."""

import http.client
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.faults import Answer, FaultyServer
from tests.support.installed import require

# Each version's Python, and the folder that shows that it is installed there.
_VENV = Path(__file__).parents[2] / ".hyperkitty"
_HYPERKITTIES = {
    "1.3.12": (_VENV / "bin/python", _VENV),
    "1.3.7": (Path("/usr/bin/python3"), Path("/usr/lib/python3/dist-packages/HyperKitty-1.3.7.egg-info")),
}


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _serving(command, port, folder, **options):
    log = folder / "server.log"
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors, text=True, **options) as process:
        try:
            deadline = time.monotonic() + 180
            while not _is_listening(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class _Proxy(FaultyServer):
    def __init__(self, port):
        super().__init__()
        self._port = port

    def answer(self, seen):
        with closing(http.client.HTTPConnection("127.0.0.1", self._port)) as upstream:
            upstream.request(seen.method, seen.path)
            response = upstream.getresponse()
            return Answer(response.read(), response.status)


class PublicInbox(_Proxy):
    def __init__(self, process, port, address, environment):
        super().__init__(port)
        self._process = process
        self.address, self.source = address, f"{self.url}/gears/"
        self._environment = {**environment, "ORIGINAL_RECIPIENT": address}

    def add(self, raw):
        subprocess.run(["public-inbox-mda", "--no-precheck"], input=raw, env=self._environment, check=True)
        self._process.send_signal(signal.SIGHUP)  # or its search would lag by up to 30 s

    def endpoint_of(self, _path, query):
        return "mbox" if query.get("x") == "m" else "listing"


@contextmanager
def public_inbox(folder, address):
    require(shutil.which("public-inbox-httpd"), "public-inbox")
    port, config = _free_port(), folder / "config"
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "PI_CONFIG": str(config)}
    for command in (
        ["public-inbox-init", "-V2", "gears", folder / "gears", f"http://127.0.0.1:{port}/gears", address],
        ["git", "config", "-f", config, "publicinboxmda.spamcheck", "none"],
    ):
        subprocess.run(command, env=environment, check=True, capture_output=True)
    serve = ["public-inbox-httpd", "-W0", "-l", f"http://127.0.0.1:{port}"]
    with (
        _serving(serve, port, folder, env=environment) as process,
        PublicInbox(process, port, address, environment) as archive,
    ):
        yield archive


class HyperKitty(_Proxy):
    """One list of a site that `hyperkitty_site` started."""

    def __init__(self, site, address):
        self._process, port, self._folder = site
        super().__init__(port)
        self.address, self.source = address, f"{self.url}/list/{address}/"

    def add(self, raw):
        """Returns the hash in the mail's permalink."""
        (self._folder / "mail").write_bytes(raw)
        print(self.address, self._folder / "mail", file=self._process.stdin, flush=True)
        name = self._process.stdout.readline().strip()
        assert name, (self._folder / "server.log").read_text()
        return name

    def endpoint_of(self, path, _query):
        return "mbox" if "/export/" in path else "listing"


@contextmanager
def hyperkitty_site(folder, version="1.3.12"):
    python, installed = _HYPERKITTIES[version]
    require(installed.exists(), f"HyperKitty {version}")
    port = _free_port()
    command = [python, "-I", Path(__file__).with_name("hyperkitty_site.py"), folder, str(port)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with _serving(command, port, folder, env={"HOME": str(folder), "no_proxy": "*"}, **pipes) as process:
        yield process, port, folder
