"""`grader review`."""

import contextlib
import logging
import secrets
import socket
import sys
from pathlib import Path

from werkzeug.serving import make_server

from grader.gradebook import Store
from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.review.app import application
from grader.review.edits import Edits

_HOST = "127.0.0.1"


def review(folder: Path, port: int, hide_names: bool) -> int:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its lines would repeat the token, and students' names.
    # While the class page is written, a request waits this long after each query and file: by default 5 ms.
    sys.setswitchinterval(0.0002)
    token = secrets.token_urlsafe(24)
    with Store.open(folder) as store, _listener(port) as listener:
        with Edits(store, lambda text: say(text, "yellow", stderr=True)) as desk:
            port = listener.getsockname()[1]
            server = make_server(
                _HOST, port, application(store, desk, token, hide_names), threaded=True, fd=listener.fileno()
            )
            say(f"Mark {store.assignment.title} at\n\n  http://{_HOST}:{port}/?token={token}\n")
            say("Each mark is saved as you give it. Press Ctrl+C to stop.")
            with contextlib.suppress(KeyboardInterrupt):
                server.serve_forever()
        say(f"The reports in {folder} are up to date.")
    return 0


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise Refusal(f"Port {port} cannot be used ({error.strerror}). Choose another, or leave --port out.") from error
