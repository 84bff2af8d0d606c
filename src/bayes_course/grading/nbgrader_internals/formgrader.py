"""Change how formgrader's handlers behave, in the server that `bayes-course mark` starts."""

import json
from collections.abc import Callable
from typing import Any

from nbgrader.server_extensions.formgrader import apihandlers, base, handlers
from tornado import web


def log_in_everywhere(server: Any) -> None:
    """formgrader's login cookie would hold only for its own pages, and not for its links out."""
    server.identity_provider.cookie_options.setdefault("path", server.base_url)


def read_afresh() -> None:
    """formgrader keeps one session for its whole life, and with it every mark that it has read."""
    prepare = base.BaseHandler.prepare

    def prepare_afresh(self: Any, **options: Any) -> Any:
        if gradebook := self.settings["nbgrader_gradebook"]:
            gradebook.db.rollback()
            gradebook.db.expire_all()
        return prepare(self, **options)

    base.BaseHandler.prepare = prepare_afresh


def add_to_marking_page(html: str) -> None:
    def write(self: Any, page: Any) -> None:
        if isinstance(page, str) and "</body>" in page:
            before, end, after = page.rpartition("</body>")
            page = before + html + end + after
        base.BaseHandler.write(self, page)

    handlers.SubmissionHandler.write = write


def before_releasing_feedback(prepare: Callable[[str], str]) -> None:
    """`prepare` is given the unit. If it returns a reason, that is shown instead."""
    for handler in (apihandlers.ReleaseAllFeedbackHandler, apihandlers.ReleaseFeedbackHandler):
        handler.post = _after(prepare, handler.post)


def _after(prepare: Callable[[str], str], post: Callable[..., None]) -> Callable[..., Any]:
    @web.authenticated
    def prepared_post(self: Any, unit: str, *student: str) -> None:
        if reason := prepare(unit):
            return self.write(json.dumps({"success": False, "log": reason}))
        return post(self, unit, *student)

    return prepared_post
