"""`grader review`: serve the marking page."""

import contextlib
import logging
import socket
import sys
from pathlib import Path

from werkzeug.serving import make_server

from grader.gradebook import Store
from grader.gradebook.shares import SharedBy, Shares
from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.review.access import Access, Marker
from grader.review.app import application
from grader.review.edits import Edits
from grader.review.markers import describe_share, login_name, share_work
from grader.review.publishing import LivePublisher

_HOST = "127.0.0.1"


def review(folder: Path, port: int, hide_names: bool, markers: str | None, by: SharedBy | None) -> None:
    """Serve the page until Ctrl+C. With `markers`, each gets a link and a share of the work."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its lines would repeat the tokens, and students' names.
    # While the class page is written, a request waits this long after each query and file: by default 5 ms.
    sys.setswitchinterval(0.0002)
    with Store.open(folder) as store, _listener(port) as listener:
        shares = None if markers is None else share_work(store, markers, by)
        with LivePublisher(store, warn=lambda text: say(text, "yellow", stderr=True)) as publisher:
            access = Access()
            app = application(store, Edits(store, publisher), access, hide_names)
            port = listener.getsockname()[1]
            server = make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
            _give_links(store, shares, access, port)
            with contextlib.suppress(KeyboardInterrupt):
                server.serve_forever()
        say(f"The reports in {folder} are up to date.")


def _give_links(store: Store, shares: Shares | None, access: Access, port: int) -> None:
    def link(marker: Marker) -> str:
        return f"http://{_HOST}:{port}/?token={access.admit(marker)}"

    say(f"Mark {store.assignment.title} at\n\n  {link(Marker(login_name(), has_share=False))}\n")
    if shares:
        say("That link is yours, and lists all of the work. Give each marker their own:\n")
        for name, share in describe_share(store, shares).items():
            say(f"  {name}: {share}\n  {link(Marker(name, has_share=True))}\n")
        say(f"On another machine, a marker first runs: ssh -N -L {port}:{_HOST}:{port} THIS-MACHINE")
    say("Each mark is saved as you give it. Press Ctrl+C to stop.")


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise Refusal(f"Port {port} cannot be used ({error.strerror}). Choose another, or leave --port out.") from error
