"""The server behind the marking page.

The token opens the page, which then sends it in a header. There is no cookie, since a browser sends those to every
port of a host. What is shown in a frame or a tab of its own gets a key that is good for reading that alone.
"""

import hmac
import io
import re
import secrets
from urllib.parse import urlencode

import flask
import msgspec
from flask import request
from werkzeug.exceptions import Forbidden, HTTPException

from grader.gradebook import Store
from grader.refusal import Refusal
from grader.reporting.pages import environment

from .edits import Commenting, Conflict, Edits, Marking
from .queues import Queues
from .views import Views, media_type

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")
_PAGE = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src 'self' data:; frame-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_REPORT = re.compile(r"index\.html|grades\.csv|feedback/[^/]+\.html")


def application(store: Store, desk: Edits, token: str, hide_names: bool) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 8 * 2**20

    def key(*what: str) -> str:
        return hmac.new(token.encode(), repr(what).encode(), "sha256").hexdigest()[:32]

    def link(student: str, path: str) -> str:
        return f"/file/{key(student, path)}?{urlencode({'student': student, 'path': path})}"

    views = Views(store, link, f"/pages/{key('pages')}/")
    queues = Queues(store)
    shell = environment({}).get_template("review/page.html")

    @app.before_request
    def guard() -> None:
        host = request.headers.get("Host", "")
        if not _LOOPBACK.fullmatch(host) or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("This server answers only its own page, at 127.0.0.1.")
        if request.endpoint == "content":
            _require(request.path.rpartition("/")[2], key(_asked("student"), _asked("path")))
        elif request.endpoint == "report":
            _require(request.path.split("/")[2], key("pages"))
        else:
            _require(_asked("token") if request.endpoint == "page" else request.headers.get("X-Token", ""), token)

    @app.after_request
    def restrict(response: flask.Response) -> flask.Response:
        response.headers.setdefault("Content-Security-Policy", "default-src 'none'; sandbox")
        response.headers.update(
            {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
        )
        return response

    @app.errorhandler(Refusal)
    @app.errorhandler(msgspec.DecodeError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> flask.Response:
        if isinstance(error, HTTPException):
            return flask.Response(error.description, error.code, mimetype="text/plain")
        return flask.Response(str(error), 409 if isinstance(error, Conflict) else 400, mimetype="text/plain")

    @app.get("/")
    def page() -> flask.Response:
        nonce = secrets.token_urlsafe()
        html = shell.render(title=store.assignment.title, nonce=nonce, pages=views.pages, hide_names=hide_names)
        return flask.Response(html, headers={"Content-Security-Policy": _PAGE.format(nonce)})

    @app.get("/api/queue")
    def answers() -> flask.Response:
        return _json(queues.queue(_asked("question"), request.args.get("since", 0, int), bool(_asked("hide"))))

    @app.get("/api/answer")
    def answer() -> flask.Response:
        return _json(views.answer(_asked("student"), _asked("question"), bool(_asked("hide"))))

    @app.get("/api/reference")
    def reference() -> flask.Response:
        return _json(views.reference(_asked("question")))

    @app.get("/api/file")
    def file() -> flask.Response:
        return _json(str(views.file(_asked("student"), _asked("path"), bool(_asked("hide")))))

    @app.post("/api/mark")
    def mark() -> flask.Response:
        desk.mark(msgspec.json.decode(request.get_data(), type=Marking))
        return _json(desk.explain_exit)

    @app.post("/api/comment")
    def comment() -> flask.Response:
        return _json(desk.comment(msgspec.json.decode(request.get_data(), type=Commenting)))

    @app.get("/file/<_key>")
    def content(_key: str) -> flask.Response:
        data = views.content(_asked("student"), _asked("path"))
        if not (kind := media_type(data)):
            name = _asked("path").rpartition("/")[2]
            return flask.send_file(io.BytesIO(data), "application/octet-stream", True, name)
        # Browsers show no PDF in a sandbox. Their viewers keep a PDF's own script away from the page.
        return flask.Response(data, mimetype=kind, headers={"Content-Security-Policy": "script-src 'none'"})

    @app.get("/pages/<_key>/<path:name>")
    def report(_key: str, name: str) -> flask.Response:
        if not _REPORT.fullmatch(name):
            flask.abort(404)
        response = flask.send_from_directory(store.folder.resolve(), name)
        response.headers["Content-Security-Policy"] = "sandbox allow-scripts allow-downloads"
        return response

    return app


def _asked(name: str) -> str:
    return request.args.get(name, "")


def _require(given: str, wanted: str) -> None:
    if not hmac.compare_digest(given.encode(errors="replace"), wanted.encode()):
        raise Forbidden("Open the whole address that `grader review` printed. Each start has a new one.")


def _json(value: object) -> flask.Response:
    return flask.Response(msgspec.json.encode(value), mimetype="application/json")
