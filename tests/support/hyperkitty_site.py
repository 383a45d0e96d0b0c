"""Runs a HyperKitty in its own Python: `hyperkitty_site.py FOLDER PORT`.

Each line of stdin is a list's address and the file of a mail to archive. It is answered with one line.
"""

import email
import email.policy
import socket
import sys
import threading
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from hyperkitty.tests import settings_test


def configure(folder, mailman_port):
    apps = [app for app in settings_test.INSTALLED_APPS if ".providers." not in app and ".auth." not in app]
    changes = {
        "ALLOWED_HOSTS": ["127.0.0.1"],
        "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/site.db"}},
        "HAYSTACK_SIGNAL_PROCESSOR": "haystack.signals.BaseSignalProcessor",
        "HYPERKITTY_BATCH_MODE": True,
        "INSTALLED_APPS": apps,
        "MAILMAN_REST_API_URL": f"http://127.0.0.1:{mailman_port}",
        "WSGI_APPLICATION": None,
    }
    settings.configure(
        **{name: value for name, value in vars(settings_test).items() if name.isupper()} | changes
    )
    django.setup()


def main(folder, port):
    answers, sys.stdout = sys.stdout, sys.stderr
    no_mailman = socket.socket()  # bound and never listening
    no_mailman.bind(("127.0.0.1", 0))
    configure(folder, no_mailman.getsockname()[1])
    from hyperkitty.lib.incoming import add_to_list  # its models need the settings

    call_command("migrate", verbosity=0)
    serve = ("runserver", "--noreload", f"127.0.0.1:{port}")
    threading.Thread(target=call_command, args=serve, daemon=True).start()
    for line in sys.stdin:
        address, path = line.rstrip("\n").split(" ", 1)
        message = email.message_from_bytes(Path(path).read_bytes(), policy=email.policy.default)
        print(add_to_list(address, message), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
