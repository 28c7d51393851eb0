"""The server behind the marking page: its addresses, and what each requires."""

import io
import re
import secrets
from typing import TypeVar

import flask
import msgspec
from flask import request
from werkzeug.exceptions import Forbidden, HTTPException

from grader.gradebook import Store
from grader.gradebook.errors import Conflict
from grader.refusal import Refusal
from grader.reporting.overview import Overview
from grader.reporting.pages import environment

from .access import Access, Marker
from .edits import CommentRequest, Edits, GroupCommentRequest, MarkRequest, UndoRequest
from .files import media_type
from .queues import Queues
from .views import Views

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")
_PAGE_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src 'self' data:; frame-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_REPORT = re.compile(r"index\.html|grades\.csv|feedback/[^/]+\.html")
_NOT_ADMITTED = "Open the whole address that `grader review` printed. Each start has a new one."

_Request = TypeVar("_Request")


def application(store: Store, edits: Edits, access: Access, hide_names: bool) -> flask.Flask:
    """Make the server's application. `hide_names` is how a page starts."""
    app = flask.Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 8 * 2**20
    views = Views(store, access)
    queues = Queues(store)
    shell = environment({}).get_template("review/page.html")

    @app.before_request
    def guard() -> None:
        host = request.headers.get("Host", "")
        if not _LOOPBACK.fullmatch(host) or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("This server answers only its own page, at 127.0.0.1.")
        if request.endpoint not in ("content", "report"):  # Those have keys of their own.
            token = _asked("token") if request.endpoint in ("page", "groups") else request.headers.get("X-Token", "")
            flask.g.marker = access.marker(token)
            if not flask.g.marker:
                raise Forbidden(_NOT_ADMITTED)

    app.after_request(_restricted)
    for kind in (Refusal, msgspec.DecodeError, HTTPException):
        app.register_error_handler(kind, _explained)

    @app.get("/")
    def page() -> flask.Response:
        nonce = secrets.token_urlsafe()
        html = shell.render(
            title=store.assignment.title,
            nonce=nonce,
            reports=views.reports,
            hide_names=hide_names,
            marker=_marker(),
            token=_asked("token"),
        )
        return flask.Response(html, headers={"Content-Security-Policy": _PAGE_POLICY.format(nonce)})

    @app.get("/groups")
    def groups() -> flask.Response:
        nonce = secrets.token_urlsafe()
        overview = Overview(store.assignment, store.rows(), departed=(), comments=store.group_comments())
        template = environment({}).get_template("review/groups.html")
        html = template.render(title=store.assignment.title, nonce=nonce, reports=views.reports, groups=overview.groups)
        return flask.Response(html, headers={"Content-Security-Policy": _PAGE_POLICY.format(nonce)})

    @app.get("/api/queue")
    def queue() -> flask.Response:
        since = request.args.get("since", 0, int)
        return _json(queues.queue(_asked("question"), since, hide_names=bool(_asked("hide")), share=_asked("share")))

    @app.get("/api/answer")
    def answer() -> flask.Response:
        return _json(views.answer(_asked("student"), _asked("question"), hide_names=bool(_asked("hide"))))

    @app.get("/api/reference")
    def reference() -> flask.Response:
        return _json(views.reference(_asked("question")))

    @app.get("/api/file")
    def file() -> flask.Response:
        return _json(views.file(_asked("student"), _asked("path"), hide_names=bool(_asked("hide"))))

    @app.get("/api/uses")
    def uses() -> flask.Response:
        return _json(edits.uses(_asked("question"), request.args.get("comment", 0, int)))

    @app.post("/api/mark")
    def mark() -> flask.Response:
        return _json(edits.mark(_marker().name, _body(MarkRequest)))

    @app.post("/api/comment")
    def comment() -> flask.Response:
        return _json(edits.comment(_marker().name, _body(CommentRequest)))

    @app.post("/api/group-comment")
    def group_comment() -> flask.Response:
        return _json(edits.group_comment(_marker().name, _body(GroupCommentRequest)))

    @app.post("/api/undo")
    def undo() -> flask.Response:
        return _json(edits.undo(_marker().name, _body(UndoRequest)))

    @app.get("/file/<key>")
    def content(key: str) -> flask.Response:
        file = access.file(key)
        if not file:
            raise Forbidden(_NOT_ADMITTED)
        data = views.content(file.student, file.path)
        kind = media_type(data)
        if not kind:
            return flask.send_file(
                io.BytesIO(data), "application/octet-stream", as_attachment=True, download_name=file.download_name
            )
        # Browsers show no PDF in a sandbox. Their viewers keep a PDF's own script away from the page.
        return flask.Response(data, mimetype=kind, headers={"Content-Security-Policy": "script-src 'none'"})

    @app.get("/pages/<key>/<path:name>")
    def report(key: str, name: str) -> flask.Response:
        if not access.opens_reports(key):
            raise Forbidden(_NOT_ADMITTED)
        if not _REPORT.fullmatch(name):
            flask.abort(404)
        response = flask.send_from_directory(store.folder.resolve(), name)
        response.headers["Content-Security-Policy"] = "sandbox allow-scripts allow-downloads"
        return response

    return app


def _restricted(response: flask.Response) -> flask.Response:
    response.headers.setdefault("Content-Security-Policy", "default-src 'none'; sandbox")
    response.headers.update(
        {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
    )
    return response


def _explained(error: Exception) -> flask.Response:
    if isinstance(error, HTTPException):
        return flask.Response(error.description, error.code, mimetype="text/plain")
    return flask.Response(str(error), 409 if isinstance(error, Conflict) else 400, mimetype="text/plain")


def _marker() -> Marker:
    marker: Marker = flask.g.marker
    return marker


def _asked(name: str) -> str:
    return request.args.get(name, "")


def _body(kind: type[_Request]) -> _Request:
    return msgspec.json.decode(request.get_data(), type=kind)


def _json(value: object) -> flask.Response:
    return flask.Response(msgspec.json.encode(value), mimetype="application/json")
