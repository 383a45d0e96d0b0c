"""Real git repositories made by tests."""

import os
import subprocess


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self._clock = 1_741_000_000
        folder.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments, check=True):
        self._clock += 60
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            environment[f"GIT_{role}_NAME"] = "Ada Example"
            environment[f"GIT_{role}_EMAIL"] = "ada@example.org"
            environment[f"GIT_{role}_DATE"] = f"{self._clock} +0000"
        done = subprocess.run(
            ["git", *arguments], cwd=self.folder, env=environment, check=check, capture_output=True, text=True
        )
        return done.stdout.strip()

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(text.encode())

    def commit(self, title="Edit"):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", title)
        return self.git("rev-parse", "HEAD")
